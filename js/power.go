package js

import (
	"math"
	"math/big"
	"sync"
)

// ECMAScript leaves the last digit of a power open. Node 24 takes it from the C library, and on
// Linux that computes exp(y·log x) from two tables, within 0.52 of the last place. The same
// roundings in the same order give the same digits here, on any machine: math.FMA marks a product
// that is not rounded, and a conversion to float64 one that is.

// Power is the operator `**` and Math.pow, with the digits of Node 24.
func Power(base, exponent Number) Number {
	switch x, y := float64(base), float64(exponent); {
	case math.IsNaN(y), math.Abs(x) == 1 && math.IsInf(y, 0):
		return Number(math.NaN())
	case y == 2:
		return Number(x * x)
	case y == 0, y == 0.5, math.IsInf(y, 0), x == 0, math.Abs(x) == 1, math.IsInf(x, 0), math.IsNaN(x), x < 0 && y != math.Trunc(y):
		return Number(math.Pow(x, y)) // exact
	case x < 0 && math.Mod(y, 2) != 0:
		return -Power(-base, exponent)
	default:
		high, low := extendedLog(math.Abs(x))
		product := float64(y * high)
		return Number(extendedExp(product, math.FMA(y, low, math.FMA(y, high, -product))))
	}
}

const (
	tableSize = 128
	// logTableStart is the bit pattern of the lower end of the first interval, close to √½.
	logTableStart = 0x3FE6955500000000
	// tablePrecision is the number of bits with which the tables are computed.
	tablePrecision = 160
)

// extendedLog returns ln x as the sum of two doubles.
func extendedLog(x float64) (high, low float64) {
	bits := math.Float64bits(x)
	if x < 0x1p-1022 {
		bits = math.Float64bits(x*0x1p52) - 52<<52
	}
	offset := bits - logTableStart
	entry, k := logTable()[offset>>45%tableSize], float64(int64(offset)>>52)
	r := math.FMA(math.Float64frombits(bits-offset&(0xFFF<<52)), entry.inverse, -1)
	coarse := math.FMA(k, 0x1.62e42fefa3800p-1, entry.high)
	linear, half := coarse+r, float64(-0.5*r)
	square := float64(r * half)
	sum := linear + square
	series := math.FMA(square, math.FMA(square,
		math.FMA(r, 0x1.0002b8b263fc3p0, -0x1.2495b9b4845e9p0),
		math.FMA(r, -0x1.555555529a47ap-1, 0x1.999999959554ep-1)),
		math.FMA(r, 0x1.0000000000006p-1, -0x1.555555555556p-1))
	residue := math.FMA(k, 0x1.ef35793c76730p-45, entry.low) + (coarse - linear + r) + math.FMA(half, r, -square) + (linear - sum + square)
	residue = math.FMA(float64(r*square), series, residue)
	high = sum + residue
	return high, sum - high + residue
}

// extendedExp returns e to the power high + low.
func extendedExp(high, low float64) float64 {
	if size := math.Abs(high); size < 0x1p-54 {
		return 1
	} else if size >= 1024 {
		return math.Exp(high)
	}
	steps := math.FMA(high, 0x1.71547652b82fep7, 0x1.8p52) - 0x1.8p52
	r := math.FMA(steps, -0x1.cf79abc9e3b39p-47, math.FMA(steps, -0x1.62e42fefa0000p-8, high)) + low
	entry, exponent, square := expTable()[int(steps)&(tableSize-1)], int(steps)>>7, float64(r*r)
	series := math.FMA(float64(square*square), math.FMA(r, 0x1.1111167a4d017p-7, 0x1.55555cf172b91p-5),
		math.FMA(square, math.FMA(r, 0x1.555555555543cp-3, 0x1.ffffffffffdbdp-2), entry.relativeError+r))
	if high > -512 {
		return math.Ldexp(math.FMA(entry.value, series, entry.value), exponent)
	}
	// A subnormal result is rounded once, by adding 1 to it while it is scaled.
	scale := math.Ldexp(entry.value, exponent+1022)
	product := float64(scale * series)
	result := scale + product
	if result < 1 {
		sum := 1 + result
		result = sum + (1 - sum + result + (scale - result + product)) - 1
	}
	return result * 0x1p-1022
}

func newBigFloat(x float64) *big.Float { return big.NewFloat(x).SetPrec(tablePrecision) }

// logTable holds, for each interval, a short inverse of its center c, and ln c in two parts.
var logTable = sync.OnceValue(func() (table [tableSize]struct{ inverse, high, low float64 }) {
	for i := range table {
		start := logTableStart + uint64(i)<<45
		center := (math.Float64frombits(start) + math.Float64frombits(start+1<<45)) / 2
		grid := float64(tableSize)
		if center >= 1 {
			grid *= 2
		}
		inverse := math.Round(grid/center) / grid
		// ln c = 2·artanh s, where s = (c − 1)/(c + 1).
		s := newBigFloat(0).Quo(newBigFloat(1-inverse), newBigFloat(1+inverse))
		log, term := newBigFloat(0), newBigFloat(0).Add(s, s)
		for n := 1.0; n < 60; n += 2 {
			log.Add(log, newBigFloat(0).Quo(term, newBigFloat(n)))
			term.Mul(term, s).Mul(term, s)
		}
		high, _ := log.Float64()
		high = math.Round(high*0x1p43) / 0x1p43
		low, _ := log.Sub(log, newBigFloat(high)).Float64()
		table[i].inverse, table[i].high, table[i].low = inverse, high, math.Round(low*0x1p97)/0x1p97
	}
	return table
})

// expTable holds 2 to the power i/tableSize, rounded, and the relative error of that rounding.
var expTable = sync.OnceValue(func() (table [tableSize]struct{ value, relativeError float64 }) {
	step, power := newBigFloat(2), newBigFloat(1)
	for n := 1; n < tableSize; n *= 2 {
		step.Sqrt(step)
	}
	for i := range table {
		table[i].value, _ = power.Float64()
		ratio := newBigFloat(0).Quo(power, newBigFloat(table[i].value))
		table[i].relativeError, _ = ratio.Sub(ratio, newBigFloat(1)).Float64()
		power.Mul(power, step)
	}
	return table
})
