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
				data.WriteString(polyline(points) + "z")
			}
			f.path(data.String(), style(series).fill(0.11)+` fill-rule="evenodd" stroke="#fff" stroke-width="1.5" stroke-linejoin="round"`)
		}
	})
}

// A corner is a column and a row of the lines between a grid's cells.
type corner [2]int

// outlines returns the closed walks along cells' edges that bound one owner's
// cells.
func outlines(owners [][]int, owner int) (loops [][]corner) {
	owns := func(x, y int) bool {
		return y >= 0 && y < len(owners) && x >= 0 && x < len(owners[y]) && owners[y][x] == owner
	}
	var starts []corner
	next := map[corner][]corner{} // with the owner on the left
	for y, row := range owners {
		for x := range row {
			if row[x] != owner {
				continue
			}
			round := [5]corner{{x, y}, {x + 1, y}, {x + 1, y + 1}, {x, y + 1}, {x, y}}
			for side, beyond := range [4]corner{{x, y - 1}, {x + 1, y}, {x, y + 1}, {x - 1, y}} {
				if !owns(beyond[0], beyond[1]) {
					starts, next[round[side]] = append(starts, round[side]), append(next[round[side]], round[side+1])
				}
			}
		}
	}
	for _, at := range starts {
		var loop []corner
		for len(next[at]) > 0 {
			from := at
			loop, at, next[from] = append(loop, from), next[from][0], next[from][1:]
		}
		if loop != nil {
			loops = append(loops, loop)
		}
	}
	return loops
}

// smoothed irons the steps out of a loop, and thins its points. Those on the
// grid's own edge stay where they are.
func smoothed(loop []corner, size Point) (points []Point) {
	const reach, keep = 4, 3
	at := func(i int) Point {
		c := loop[(i+reach*len(loop))%len(loop)]
		return Point{float64(c[0]), float64(c[1])}
	}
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
			mean[0], mean[1] = mean[0]+weight*at(i + j)[0], mean[1]+weight*at(i + j)[1]
		}
		points = append(points, mean)
	}
	return points
}
