package report

import (
	"slices"
	"strconv"

	"github.com/discern/discern/experiment"
)

// figureKeys returns the keys of the figures that the result has.
func figureKeys(r *experiment.PaperResult) (keys []string) {
	for _, measure := range append(measures(r), scaledMeasure) {
		if _, ok := r.Rows[0].Figures[r.Keys(measure)[0]]; ok {
			keys = append(keys, r.Keys(measure)...)
		}
	}
	return keys
}

// figureHeader names the fields of a figureRecord.
func figureHeader(keys []string) []string {
	return slices.Concat([]string{"n"}, keys, []string{"delta", "h_max"})
}

func figureRecord(row experiment.PaperRow, keys []string) []string {
	record := []string{strconv.Itoa(row.N)}
	for _, key := range keys {
		record = append(record, exact(lookup(row.Figures, key)))
	}
	return append(record, exact(row.Delta), exact(row.HMax))
}

// paperRecords lists the learning curves if there are any, and otherwise the single run.
func paperRecords(r *experiment.PaperResult) [][]string {
	if len(r.Curves) > 0 {
		return curveRecords(r.Curves)
	}
	keys := figureKeys(r)
	records := [][]string{figureHeader(keys)}
	if len(r.OtherDims) > 0 {
		records[0] = append(records[0], "dim")
	}
	for _, at := range r.ByDim() {
		for _, row := range at.Rows {
			records = append(records, append(figureRecord(row, keys), strconv.Itoa(row.Dim))[:len(records[0])])
		}
	}
	return records
}

func curveRecords(curves []experiment.CurvePoint) [][]string {
	records := [][]string{{"train_size", "reducer", "classifier", "dim", "axes", "error", "low", "high", "known_error"}}
	for _, p := range curves {
		records = append(records, []string{
			strconv.Itoa(p.TrainSize), p.Reducer, p.Classifier, strconv.Itoa(p.Dim), strconv.Itoa(p.Axes),
			exact(p.Error), exact(p.Low), exact(p.High), exact(p.KnownError),
		})
	}
	return records
}

// PaperProblems lists every problem of every replicate, for CSV. A problem has a row for each
// dimension and training size; an empty size stands for the known parameters.
func PaperProblems(r *experiment.PaperResult) *Document {
	return &Document{records: func() [][]string {
		keys := figureKeys(r)
		header := append([]string{"replicate", "dim", "train_size"}, figureHeader(keys)...)
		for _, reducer := range r.Reducers {
			header = append(header, "axes_"+reducer)
		}
		for k := range r.Classes {
			header = append(header, "prior_"+strconv.Itoa(k+1))
		}
		records := [][]string{header}
		for _, row := range r.Problems {
			records = append(records, slices.Concat(
				[]string{strconv.Itoa(row.Replicate), strconv.Itoa(row.Dim), unlessZero(float64(row.TrainSize))},
				figureRecord(row, keys), each(row.Axes, strconv.Itoa), each(row.Shares, exact),
			))
		}
		return records
	}}
}
