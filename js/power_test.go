package js_test

import (
	"math"
	"testing"

	"github.com/tsad-dl/tsad-dl/js"
)

func TestPowerHasTheDigitsOfNode24(t *testing.T) {
	for _, c := range [][3]js.Number{
		{10, -4, 0.0001}, {10, -5, 0.00001}, {10, 26, 1e26}, {0.9, 4, 0.6561}, {10, 308, 1e308}, {-2, -3, -0.125},
		{10, 23, 1.0000000000000001e+23}, // a tie, which correct rounding would break the other way
		{0.79, 7.5, 0.17068807664141517}, {2, -1074, 5e-324}, {5e-324, 1, 5e-324}, {10, -320, 1e-320},
		{10, 309, js.Number(math.Inf(1))}, {1, js.Number(math.Inf(1)), js.Number(math.NaN())}, {-8, 0.25, js.Number(math.NaN())},
	} {
		if actual := js.Power(c[0], c[1]); !js.SameValue(actual, c[2]) {
			t.Errorf("%v ** %v = %v, expected %v", c[0], c[1], actual, c[2])
		}
	}
}
