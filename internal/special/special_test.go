package special

import (
	"math"
	"testing"
)

func TestAgainstSciPy(t *testing.T) {
	for i, test := range [][2]float64{
		{NormalTail(-1), 0.8413447460685429}, {NormalTail(2), 0.022750131948179195}, {NormalTail(30), 4.906713927147908e-198},
		{NormalMass(9, 10), 1.1285122074235907e-19}, {NormalMass(-10, -9), 1.1285122074235907e-19},
		{ChiSquareTail(0.5, 1), 0.47950012218695337}, {ChiSquareTail(3, 4), 0.5578254003710748},
		{ChiSquareTail(30, 4), 4.894437128029217e-06}, {ChiSquareTail(546.1, 8), 8.938142511846761e-113},
		{ChiSquareTail(990, 1000), 0.5829461463551487}, {ChiSquareTail(1200, 1000), 1.2255942330622893e-05},
		{ChiSquareTail(2, 2.5), 0.4737887796433422}, {ChiSquareTail(0, 3), 1}, {ChiSquareTail(math.Inf(1), 3), 0},
		{ChiSquareCutoff(0.05, 1), 3.8414588206941285}, {ChiSquareCutoff(0.01, 10), 23.20925115895436},
		{ChiSquareCutoff(1e-12, 3), 58.919755683202155}, {ChiSquareCutoff(0.999, 256), 191.73044726430533},
		{FTail(0.1, 1, 8), 0.7599229683487391}, {FTail(5, 1, 8), 0.055766528900996155}, {FTail(2, 7, 30), 0.08830576409507308},
		{FTail(400, 3, 100), 1.552320654898615e-55}, {FTail(0.9, 50, 60), 0.647420867809708},
		{FTail(0, 2, 3), 1}, {FTail(math.Inf(1), 2, 3), 0},
	} {
		if got, want := test[0], test[1]; !(math.Abs(got-want) <= 1e-11*want) {
			t.Errorf("case %d is %v, want %v", i, got, want)
		}
	}
}

func TestNormalMean(t *testing.T) {
	if got, want := NormalMean(math.Exp), math.Exp(0.5); math.Abs(got-want) > 1e-13 {
		t.Errorf("the mean of exp Z is %v, want %v", got, want)
	}
}

func TestLogSumExp(t *testing.T) {
	for _, shift := range []float64{0, 5000, -5000} {
		if got := LogSumExp([]float64{shift, shift + math.Log(3), math.Inf(-1)}); !(math.Abs(got-shift-math.Log(4)) < 1e-11) {
			t.Errorf("got %v, want %v + log 4", got, shift)
		}
	}
}
