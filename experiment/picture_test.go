package experiment

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
)

// pictured compares on classes of the given sizes, whose spreads differ and are
// slanted, after spoil has had each row.
func pictured(t *testing.T, sizes []int, columns int, spoil func(class, i int, row []float64)) (*Comparison, []Picture) {
	t.Helper()
	random := rand.New(rand.NewPCG(3, 4))
	var rows [][]float64
	var labels []int
	for k, size := range sizes {
		for i := range size {
			row, shared := make([]float64, columns), random.NormFloat64()
			for j := range row {
				row[j] = random.NormFloat64() + float64(k%3)*shared + 6*math.Sin(float64((k+1)*(j+2)))
			}
			if spoil != nil {
				spoil(k, i, row)
			}
			rows, labels = append(rows, row), append(labels, k)
		}
	}
	data, err := dataset.FromRows(rows, labels, dataset.Columns{})
	if err != nil {
		t.Fatal(err)
	}
	c, err := Compare(t.Context(), data, CompareOptions{Reducers: []string{"none"}, Folds: 2})
	if err != nil {
		t.Fatal(err)
	}
	pictures, err := c.Pictures(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return c, pictures
}

func TestPictureEllipsesAreThoseOfThePoints(t *testing.T) {
	_, pictures := pictured(t, []int{300, 200, 400}, 4, nil)
	for _, p := range pictures {
		if p.Dim != 2 || p.Outside != 0 || math.Abs(p.Radius*p.Radius-5.991464547) > 1e-8 { // χ²(2) at 95%
			t.Errorf("%s: %d axes, %d outside, radius %g", p.Reducer, p.Dim, p.Outside, p.Radius)
		}
		for k, class := range p.Classes {
			for _, ij := range [][2]int{{0, 0}, {0, 1}, {1, 0}, {1, 1}} {
				i, j, offset, covariance := ij[0], ij[1], 0.0, 0.0
				for _, point := range class.Points {
					offset += (point[i] - class.Mean[i]) / float64(len(class.Points))
					covariance += (point[i] - class.Mean[i]) * (point[j] - class.Mean[j]) / float64(len(class.Points))
				}
				if !(math.Abs(offset) < 1e-9 && math.Abs(covariance-class.Covariance[i][j]) < 1e-9) {
					t.Errorf("%s, class %d, at %v: mean off by %g; covariance %g, want %g", p.Reducer, k, ij, offset, class.Covariance[i][j], covariance)
				}
			}
		}
	}
}

func TestPictureRegionsFollowBayesRule(t *testing.T) {
	sizes := []int{600, 100, 200}
	_, pictures := pictured(t, sizes, 3, nil)
	p := pictures[1]
	if len(p.Regions) != pictureCells {
		t.Fatalf("%d rows of cells", len(p.Regions))
	}
	for y, row := range p.Regions {
		for x, got := range row {
			var scores []float64
			for k, class := range p.Classes {
				u := p.Low[0] + (float64(x)+0.5)*(p.High[0]-p.Low[0])/pictureCells - class.Mean[0]
				v := p.Low[1] + (float64(y)+0.5)*(p.High[1]-p.Low[1])/pictureCells - class.Mean[1]
				s := class.Covariance
				determinant := s[0][0]*s[1][1] - s[0][1]*s[1][0]
				scores = append(scores, 2*math.Log(float64(sizes[k]))-math.Log(determinant)-(s[1][1]*u*u-2*s[0][1]*u*v+s[0][0]*v*v)/determinant)
			}
			if scores[got] < slices.Max(scores)-1e-9 {
				t.Fatalf("cell %d, %d has class %d; the scores are %v", x, y, got, scores)
			}
		}
	}
}

func TestPictureSampleIsSeededAndKeepsRareClasses(t *testing.T) {
	// The first class drifts, so that a sample of its early rows would show.
	c, pictures := pictured(t, []int{14955, 5000, 40, 5}, 3, func(class, i int, row []float64) {
		if class == 0 {
			row[0] += float64(i) / 1000
		}
	})
	var got []int
	for _, class := range pictures[0].Classes {
		got = append(got, len(class.Points))
	}
	if want := []int{1465, 490, 40, 5}; !slices.Equal(got, want) {
		t.Errorf("sampled %v, want %v", got, want)
	}
	class := pictures[0].Classes[0]
	for axis, mean := range class.Mean {
		sum := 0.0
		for _, point := range class.Points {
			sum += point[axis] - mean
		}
		if z := sum / math.Sqrt(1465*class.Covariance[axis][axis]); math.Abs(z) > 4 {
			t.Errorf("the sample's mean on axis %d is off by %g standard errors", axis, z)
		}
	}
	if again, _ := c.Pictures(t.Context()); !reflect.DeepEqual(again, pictures) {
		t.Error("the same seed gave other pictures")
	}
	c.Plan.Seed++
	if other, _ := c.Pictures(t.Context()); reflect.DeepEqual(other, pictures) {
		t.Error("another seed gave the same pictures")
	}
}

func TestPictureHasOneAxisWhereThereIsNoOther(t *testing.T) {
	for columns, want := range map[int][]int{1: {1, 1, 1}, 3: {1, 2, 2}} {
		_, pictures := pictured(t, []int{40, 40}, columns, nil)
		for i, p := range pictures {
			if p.Dim != want[i] || (len(p.Regions) == 1) != (p.Dim == 1) {
				t.Errorf("%s on %d columns: %d axes and %d rows of cells (%s)", p.Reducer, columns, p.Dim, len(p.Regions), p.Omitted)
			}
		}
	}
}

func TestPictureFrameLeavesOutAFarRow(t *testing.T) {
	_, pictures := pictured(t, []int{900, 900}, 1, func(class, i int, row []float64) {
		if class == 0 && i == 0 {
			row[0] = 40 // not so far as to be wild
		}
	})
	if p := pictures[0]; p.Outside != 1 || p.Classes[0].Points[0][0] <= p.High[0] {
		t.Errorf("%d outside the frame from %v to %v, want only %v", p.Outside, p.Low, p.High, p.Classes[0].Points[0])
	}
}

func TestPictureSaysWhyAReducerIsLeftOut(t *testing.T) {
	// Both classes lie evenly about 0, so FD has no axis.
	_, pictures := pictured(t, []int{40, 40}, 1, func(class, i int, row []float64) { row[0] = float64((2*i - 39) * (1 + 3*class)) })
	if fd, ld := pictures[0], pictures[1]; fd.Omitted == "" || fd.Classes != nil || ld.Omitted != "" {
		t.Errorf("with equal means, FD is omitted for %q and LD for %q", fd.Omitted, ld.Omitted)
	}
	if testing.Short() {
		return
	}
	_, pictures = pictured(t, slices.Repeat([]int{4}, 510), 2, nil)
	if fd, chernoff := pictures[0], pictures[2]; fd.Dim != 2 || fd.Regions != nil || !strings.Contains(chernoff.Omitted, "slow") {
		t.Errorf("with 510 classes, FD has %d axes and Chernoff is omitted for %q", fd.Dim, chernoff.Omitted)
	}
}

func TestPicturesStopWhenCancelled(t *testing.T) {
	c, _ := pictured(t, []int{20, 20}, 2, nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.Pictures(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}
