package crossval

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/discern/discern/internal/parallel"
)

// A Candidate is what choosing needs to know of one. Lists of them go simplest first.
type Candidate struct {
	Tier      int     // equal for those that are equally simple
	Allowance float64 // by how many standard errors it may be worse than the best, and still be chosen
	Criterion *Losses // by which it is chosen
	Losses    *Losses // by which the choice is judged
	Column    *Column // nil unless it is calibrated
}

// A Choice is one candidate or a blend: a weight for each candidate, in whole parts.
type Choice []int

func single(candidates, chosen int) Choice {
	choice := make(Choice, candidates)
	choice[chosen] = 1
	return choice
}

// Lead returns the candidate with the most weight, and whether it has it all.
func (c Choice) Lead() (candidate int, alone bool) {
	candidate = slices.Index(c, slices.Max(c))
	return candidate, !slices.ContainsFunc(slices.Delete(slices.Clone(c), candidate, candidate+1), isPositive)
}

func isPositive(n int) bool { return n > 0 }

// parts is how many parts the held-out rows are cut into, to choose on some and judge on the others.
const parts = 20

// A partSet is some of the parts, and a bucketSet their buckets. A nil bucketSet has all.
type (
	partSet   [parts]bool
	bucketSet [buckets]bool
)

func (s *bucketSet) has(p Place) bool { return s == nil || s[bucketOf(p.Unit)] }

// A Chooser picks among candidates by their held-out losses.
type Chooser struct {
	// Judged, if it is not 0, is how many of the repeats the honest estimate scores.
	Judged int

	candidates []Candidate
	seed       uint64
	partOf     [buckets]int
	used       int      // parts that have rows
	blender    *blender // nil unless a blend may be chosen
}

// NewChooser returns a chooser. For a blend, every candidate needs its Column.
func NewChooser(candidates []Candidate, blend bool, seed uint64) *Chooser {
	c := &Chooser{candidates: candidates, seed: seed}
	for _, b := range rand.New(rand.NewPCG(seed, 1)).Perm(buckets) {
		if units := candidates[0].Criterion.byUnit; b < len(units) && units[b].Weight > 0 {
			c.partOf[b] = c.used % parts
			c.used++
		}
	}
	c.used = min(c.used, parts)
	if blend {
		c.blender = newBlender(candidates, &c.partOf)
	}
	return c
}

// Choose takes the best candidate of each tier in turn, and returns the first that is as good
// as the best of all. That is the blend, if one may be chosen and is better than any one.
func (c *Chooser) Choose() Choice { return c.chooseOn(allParts()) }

// Blend returns the best blend, if the chooser may choose one.
func (c *Chooser) Blend() Choice { return c.blender.blend(allParts()) }

func allParts() (all partSet) {
	for part := range all {
		all[part] = true
	}
	return all
}

func (c *Chooser) bucketsOf(in partSet) *bucketSet {
	set := new(bucketSet)
	for b, part := range c.partOf {
		set[b] = in[part]
	}
	return set
}

func (c *Chooser) chooseOn(in partSet) Choice {
	set, means := c.bucketsOf(in), make([]float64, len(c.candidates))
	for i, candidate := range c.candidates {
		means[i] = candidate.Criterion.within(set).Value()
	}
	lowest := firstLowest(means)
	best, bestLosses := single(len(means), lowest), c.candidates[lowest].Criterion
	if c.blender != nil {
		blend := c.blender.blend(in)
		_, alone := blend.Lead()
		losses := c.Losses(blend, bestLosses.metric)
		if !alone && losses.within(set).Value() < means[lowest] {
			best, bestLosses = blend, losses
		}
	}
	for start, end := 0, 0; start < len(means); start = end {
		for end < len(means) && c.candidates[end].Tier == c.candidates[start].Tier {
			end++
		}
		i := start + firstLowest(means[start:end])
		excess := c.candidates[i].Criterion.excess(bestLosses, set)
		if excess.Mean <= c.candidates[i].Allowance*excess.StandardError+negligible {
			return single(len(means), i)
		}
	}
	return best
}

// negligible is a difference in loss that is worth no complexity, however sure it is.
const negligible = 0.0005

// firstLowest returns the place of the first value that is lowest but for rounding.
func firstLowest(values []float64) int {
	least := slices.Min(values)
	limit := least + 1e-6*math.Abs(least)
	return max(0, slices.IndexFunc(values, func(value float64) bool { return value <= limit }))
}

// Members returns the columns of a choice, with weights that sum to 1.
func (c *Chooser) Members(choice Choice) (members []Member) {
	total := 0
	for _, weight := range choice {
		total += weight
	}
	for i, weight := range choice {
		if weight > 0 {
			members = append(members, Member{c.candidates[i].Column, float64(weight) / float64(total)})
		}
	}
	return members
}

// Losses returns those of a choice among calibrated candidates.
func (c *Chooser) Losses(choice Choice, metric Metric) *Losses {
	return c.candidates[0].Column.table.Losses(c.Members(choice), metric)
}

// Honest estimates the loss of whatever Choose picks, without the luck of the choice. It
// cross-validates the choosing itself, temperatures and blend included: it chooses on four
// fifths of the held-out rows, and scores that choice on the rest. The standard error
// covers both the rows and the ways of splitting them. It also returns the losses by unit, to
// pair with another's. Candidates that have no Column are judged by their own metric.
func (c *Chooser) Honest(metric Metric) (Estimate, *Losses) {
	const shuffles, fifths = 4, 5
	judged, sets := make([]*Losses, shuffles*fifths), make([]*bucketSet, shuffles*fifths)
	parallel.For(len(judged), func(i int) {
		order := rand.New(rand.NewPCG(c.seed, uint64(2+i/fifths))).Perm(c.used)
		var in partSet
		for place, part := range order {
			in[part] = place%fifths != i%fifths
		}
		judged[i], sets[i] = c.calibratedOn(in).judge(in, metric), c.bucketsOf(in)
	})
	all := new(Losses)
	var byShuffle [shuffles]Mean
	for i, l := range judged {
		for b, mean := range l.byUnit {
			if !sets[i][b] {
				all.addToUnit(b, mean)
				byShuffle[i/fifths].merge(mean)
			}
		}
	}
	e := pool(all.byUnit)
	e.StandardError = math.Hypot(e.StandardError, pool(byShuffle[:]).StandardError*math.Sqrt(shuffles))
	return e, all
}

// judge chooses on some parts, and returns that choice's losses on all.
func (c *Chooser) judge(in partSet, metric Metric) *Losses {
	choice := c.chooseOn(in)
	lead, _ := choice.Lead()
	if own := c.candidates[lead]; own.Column != nil {
		table := own.Column.table
		if c.Judged > 0 {
			table = table.First(c.Judged)
		}
		return table.Losses(c.Members(choice), metric)
	}
	return c.candidates[lead].Losses
}

// calibratedOn returns the chooser with the temperatures that some parts alone would give. With
// those of all the rows, it would favour a candidate that is lucky on the other parts. That is
// worth two points of error on 100 rows of noise, and falls as the root of their number.
func (c *Chooser) calibratedOn(in partSet) *Chooser {
	const mostScores = 2500
	if first := c.candidates[0].Column; first == nil || first.Raw || len(c.candidates) == 1 ||
		first.table.rows*len(first.logPriors) > mostScores {
		return c
	}
	out, set := *c, c.bucketsOf(in)
	out.candidates = slices.Clone(c.candidates)
	for i := range out.candidates {
		candidate := &out.candidates[i]
		column := *candidate.Column
		column.Temperature = column.bestTemperature(set, column.Temperature)
		column.Calibrate()
		candidate.Column = &column
		candidate.Criterion = column.table.Losses([]Member{{&column, 1}}, candidate.Criterion.metric)
	}
	if c.blender != nil {
		out.blender = newBlender(out.candidates, &c.partOf)
	}
	return &out
}
