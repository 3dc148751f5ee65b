package solver_test

import (
	"fmt"
	"math/big"
	"testing"
)

func TestArithmeticAgreesWithBigIntegers(t *testing.T) {
	var operands []*big.Int
	for _, bits := range []uint{0, 2, 30, 31, 32, 62, 63, 64, 100} {
		power := new(big.Int).Lsh(big.NewInt(1), bits)
		below := new(big.Int).Sub(power, big.NewInt(1))
		operands = append(operands, power, below, new(big.Int).Neg(power), new(big.Int).Neg(below))
	}
	for _, a := range operands {
		for _, b := range operands {
			if b.Sign() == 0 {
				continue
			}
			program := fmt.Sprintf("p(%d,%d). r(A+B, A-B, A*B, A/B, A%%B, max(A,B)-B) :- p(A,B).", a, b)
			excess := new(big.Int).Sub(a, b)
			if excess.Sign() < 0 {
				excess.SetInt64(0)
			}
			expected := fmt.Sprintf("%d,%d,%d,%d,%d,%d",
				new(big.Int).Add(a, b), new(big.Int).Sub(a, b), new(big.Int).Mul(a, b), new(big.Int).Quo(a, b), new(big.Int).Rem(a, b), excess)
			if got := formatRelation(t, mustSolve(t, program), "r"); got != expected {
				t.Errorf("%s\n got %s\nexpected %s", program, got, expected)
			}
		}
	}
}

func TestAQuotientThatTerminatesIsExact(t *testing.T) {
	if got := formatRelation(t, mustSolve(t, `n(0). n(X+1) :- n(X), X < 300. r(X) :- n(X), 1.0 / 2^X * 2^X != 1.`), "r"); got != "" {
		t.Errorf("1/2^X is rounded for X = %s", got)
	}
}
