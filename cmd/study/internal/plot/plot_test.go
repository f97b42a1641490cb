package plot

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestTicksAreRound(t *testing.T) {
	for _, c := range []struct {
		axis      Axis
		low, high float64
		want      string
	}{
		{Axis{}, 0, 1, "0 0.2 0.4 0.6 0.8 1.0"},
		{Axis{}, -7.3, 4.1, "−6 −4 −2 0 2 4"},
		{Axis{}, 0.0101, 0.0107, "0.0101 0.0102 0.0103 0.0104 0.0105 0.0106 0.0107"},
		{Axis{}, 0, 3e9, "0 5e+08 1e+09 1.5e+09 2e+09 2.5e+09 3e+09"},
		{Axis{}, 1e7, 1e7 + 1, "10000000.0 10000000.2 10000000.4 10000000.6 10000000.8 10000001.0"},
		{Axis{}, 5, 5, "4.0 4.5 5.0 5.5 6.0"},
		{Axis{Whole: true}, 1, 3, "1 2 3"},
		{Axis{Percent: true}, 0, 0.07, "0% 1% 2% 3% 4% 5% 6% 7%"},
		{Axis{Log: true}, 0.9, 60, "1 2 5 10 20 50"},
		{Axis{Log: true}, 0.005, 2000, "0.01 0.1 1 10 100 1000"},
		{Axis{Log: true}, 2.2, 4.6, "2.5 3.0 3.5 4.0 4.5"},
	} {
		_, labels := c.axis.Fix(c.low, c.high).along(280).ticks(40)
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("ticks from %g to %g = %q, want %q", c.low, c.high, got, c.want)
		}
	}
}

func TestSeriesDiffer(t *testing.T) {
	seen := map[Style]bool{}
	for i := range 56 {
		if s, next := Series(i), Series(i+1); seen[s] || s.colour == next.colour || s.shape == next.shape {
			t.Errorf("series %d repeats another", i)
		}
		seen[Series(i)] = true
	}
}

// marksOf draws a panel's marks in a frame of 100 by 100, and returns the
// points of the first path.
func marksOf(p *Panel) (points []Point) {
	f := &frame{canvas: new(canvas), x: p.X.along(100), y: p.Y.along(100)}
	for _, mark := range p.marks {
		mark(f)
	}
	path := regexp.MustCompile(`<path d="[^"]*"`).FindString(f.String())
	for _, match := range regexp.MustCompile(`[ML]([-\d.]+) ([-\d.]+)`).FindAllStringSubmatch(path, -1) {
		x, _ := strconv.ParseFloat(match[1], 64)
		y, _ := strconv.ParseFloat(match[2], 64)
		points = append(points, Point{x, 100 - y})
	}
	return points
}

// square returns a panel whose units are marksOf's pixels.
func square() *Panel { return &Panel{X: new(Axis).Fix(0, 100), Y: new(Axis).Fix(0, 100)} }

func area(outline []Point) (sum float64) {
	for i, p := range outline {
		q := outline[(i+1)%len(outline)]
		sum += (p[0]*q[1] - q[0]*p[1]) / 2
	}
	return math.Abs(sum)
}

func TestEllipseLiesAtItsDistance(t *testing.T) {
	p := square()
	p.Ellipse(Series(0), Point{40, 60}, [2][2]float64{{200, -90}, {-90, 100}}, 2)
	points := marksOf(p)
	for _, point := range points {
		x, y := point[0]-40, point[1]-60
		if distance := math.Sqrt((100*x*x + 180*x*y + 200*y*y) / 11900); math.Abs(distance-2) > 0.02 {
			t.Errorf("%v lies at distance %g, want 2", point, distance)
		}
	}
	if got, want := area(points), 4*math.Pi*math.Sqrt(11900); math.Abs(got/want-1) > 0.01 {
		t.Errorf("area = %g, want %g", got, want)
	}
}

func TestRuleKeepsItsDirection(t *testing.T) {
	for _, direction := range []Point{{1, 0}, {0, 1}, {2, -1}} {
		p := square()
		p.Rule(Guide(), Point{30, 70}, direction)
		ends := marksOf(p)
		if len(ends) != 2 {
			t.Fatalf("along %v: ends = %v", direction, ends)
		}
		for _, end := range ends {
			across := (end[0]-30)*direction[1] - (end[1]-70)*direction[0]
			if inside := min(end[0], end[1]) > 0 && max(end[0], end[1]) < 100; inside || math.Abs(across) > 0.2 {
				t.Errorf("along %v: it ends at %v", direction, end)
			}
		}
	}
}

func TestHistogramHoldsEveryValueInRange(t *testing.T) {
	p := square()
	tallest := p.Histogram(Series(0), []float64{0, 5, 9.9, 10, 55, 100, -1, 101, math.NaN()}, 10)
	if got := area(marksOf(p)); tallest != 3 || got != 6*10 {
		t.Errorf("tallest = %g and area = %g, want 3 and 60", tallest, got)
	}
}

func TestRegionsCoverTheirCells(t *testing.T) {
	for name, c := range map[string]struct {
		rows int
		owns func(x, y float64) bool
		area float64
	}{
		"disc":     {200, func(x, y float64) bool { return math.Hypot(x-50, y-40) < 30 }, math.Pi * 900},
		"corner":   {200, func(x, y float64) bool { return x+2*y < 80 }, 1600},
		"one axis": {1, func(x, _ float64) bool { return x < 35 }, 3500},
	} {
		owners := make([][]int, c.rows)
		for y := range owners {
			owners[y] = make([]int, 200)
			for x := range owners[y] {
				if !c.owns((float64(x)+0.5)/2, (float64(y)+0.5)/2) {
					owners[y][x] = 1
				}
			}
		}
		p := square()
		p.Regions(Series, owners)
		outline := marksOf(p)
		if got := area(outline); math.Abs(got/c.area-1) > 0.01 {
			t.Errorf("%s: area = %g, want %g", name, got, c.area)
		}
		for _, point := range outline {
			if !c.owns(point[0]-1, point[1]-1) && !c.owns(point[0]+1, point[1]+1) && !c.owns(point[0]-1, point[1]+1) && !c.owns(point[0]+1, point[1]-1) {
				t.Errorf("%s: the outline strays to %v", name, point)
			}
		}
	}
}

func TestUndefinedPointsAreLeftOut(t *testing.T) {
	for _, points := range [][]Point{nil, {{0, 0}}, {{math.NaN(), 1}, {1, math.Inf(1)}, {-1, 2}, {3, 2}}, {{1e-300, -1e300}, {1e300, 1e300}}} {
		p := &Panel{X: &Axis{Log: true}, Y: &Axis{}}
		p.Line(Series(0), points)
		p.Scatter(Series, points, points)
		p.Whiskers(Series(1), points, points)
		for _, point := range points {
			p.Label(point, "x")
		}
		if svg := string(Figure{Parts: []Part{p}}.SVG("odd")); strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") || strings.Contains(svg, `d="m`) {
			t.Errorf("%v gives\n%s", points, svg)
		}
	}
}
