package plot

import (
	"slices"
	"strings"
)

// Regions tints each part of the panel in the colour of the series that owns
// it. owners is a grid of equal cells over the whole panel, bottom row first;
// a negative owner is none.
func (p *Panel) Regions(style func(series int) Style, owners [][]int) {
	p.add(nil, func(f *frame) {
		size := Point{float64(len(owners[0])), float64(len(owners))}
		for series := range slices.Max(slices.Concat(owners...)) + 1 {
			var data strings.Builder
			for _, loop := range outlines(owners, series) {
				points := smoothed(loop, size)
				for i, point := range points {
					points[i] = Point{point[0] / size[0] * f.x.length, (1 - point[1]/size[1]) * f.y.length}
				}
				data.WriteString(polyline(points...) + "z")
			}
			const outlined = ` fill-rule="evenodd" stroke="#fff" stroke-width="1.5" stroke-linejoin="round"`
			f.path(data.String(), style(series).fill(0.11)+outlined)
		}
	})
}

// outlines returns the closed walks along cells' edges that bound one owner's
// cells. A point is a column and a row of the lines between the cells.
func outlines(owners [][]int, owner int) (loops [][]Point) {
	owns := func(x, y int) bool {
		return y >= 0 && y < len(owners) && x >= 0 && x < len(owners[y]) && owners[y][x] == owner
	}
	var starts []Point
	next := map[Point][]Point{} // the edges from each corner that have the owner on their left
	for y, row := range owners {
		for x := range row {
			if row[x] != owner {
				continue
			}
			left, bottom := float64(x), float64(y)
			corners := [4]Point{{left, bottom}, {left + 1, bottom}, {left + 1, bottom + 1}, {left, bottom + 1}}
			for side, shared := range [4]bool{owns(x, y-1), owns(x+1, y), owns(x, y+1), owns(x-1, y)} {
				if !shared {
					starts = append(starts, corners[side])
					next[corners[side]] = append(next[corners[side]], corners[(side+1)%4])
				}
			}
		}
	}
	for _, at := range starts {
		var loop []Point
		for len(next[at]) > 0 {
			loop = append(loop, at)
			next[at], at = next[at][1:], next[at][0]
		}
		if loop != nil {
			loops = append(loops, loop)
		}
	}
	return loops
}

// smoothed replaces a loop by every third point of its moving average. Points on the
// grid's own edge stay where they are.
func smoothed(loop []Point, size Point) (points []Point) {
	const reach, keep = 4, 3
	at := func(i int) Point { return loop[(i+reach*len(loop))%len(loop)] }
	for i := range loop {
		if p := at(i); p[0] == 0 || p[0] == size[0] || p[1] == 0 || p[1] == size[1] {
			if before, after := at(i-1), at(i+1); before[0] != after[0] && before[1] != after[1] { // The loop turns.
				points = append(points, p)
			}
			continue
		}
		if i%keep != 0 {
			continue
		}
		var mean Point
		for j := -reach; j <= reach; j++ {
			weight := float64(reach+1-max(j, -j)) / ((reach + 1) * (reach + 1))
			mean = moved(mean, weight, at(i+j))
		}
		points = append(points, mean)
	}
	return points
}
