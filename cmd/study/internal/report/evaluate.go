package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/discern/discern/cmd/study/internal/glyph"
	"github.com/discern/discern/experiment"
)

// With more than maxClasses classes, a table shows only shortList of its rows.
const (
	maxClasses = 30
	shortList  = 15
)

// Evaluate describes how a model did on labelled rows. Deciding says that the user has asked
// about the decision, so that the screen shows thresholds.
func Evaluate(e *experiment.Evaluation, deciding bool) *Document {
	d := &Document{title: "Evaluation of a model", notes: Sentences(e.Notes)}
	d.offerTables(e.PerClass, e.Posteriors, nil)
	d.Choose("classes")
	d.say(lead, "The error is %s (95%%: %s to %s): %s of %s wrong.",
		percent(e.Error), percent(e.ErrorLow), percent(e.ErrorHigh), count(e.Errors), counted(e.Rows, "row"))
	d.say(sentence, "Always giving the largest class would get %s wrong.", percent(e.BaselineError))
	if e.Unanswered > 0 {
		d.say(sentence, "Another %s got no answer.", counted(e.Unanswered, "row"))
	}
	if e.Cost != nil {
		d.say(sentence, "The cost is %s for each row.", digits(*e.Cost, 4))
	}
	if !math.IsNaN(float64(e.BalancedError)) {
		d.say(sentence, "The balanced error is %s, and the log loss %s.",
			percent(e.BalancedError), digits(e.LogLoss, 4))
	}
	d.section("Confusion")
	d.showConfusion("The confusion matrix.", e.Classes, e.Confusion)

	d.section("Each class")
	d.showEachClass(e.PerClass)
	d.showPosteriors(e.Posteriors, "On these rows", e.Cost != nil, deciding)
	return d
}

func (d *Document) showEachClass(all []experiment.ClassResult) {
	caption, classes := "Each class against the rest", all
	if len(classes) > maxClasses {
		caption, classes = "The classes with the lowest recall", slices.Clone(classes)
		classes = slices.DeleteFunc(classes, func(c experiment.ClassResult) bool { return c.Rows == 0 })
		slices.SortStableFunc(classes, func(a, b experiment.ClassResult) int { return cmp.Compare(a.Recall, b.Recall) })
		classes = classes[:min(len(classes), shortList)]
	}
	t := new(table).words("class").numbers("", "rows", "precision", "recall", "F1", "ROC area")
	for _, c := range classes {
		t.add(label(c.Class), weight(c.Rows), fixed(c.Precision, 3), fixed(c.Recall, 3), fixed(c.F1, 3),
			fixed(c.AUC, 3))
	}
	d.show(caption, t.compact())
	d.sayCut(len(classes), len(all), "classes")
	d.drawROC(all)
}

// showConfusion shows a table on a terminal, and a figure on the page.
func (d *Document) showConfusion(caption string, classes []string, confusion [][]float64) {
	if len(classes) > maxClasses {
		d.showMistakes(classes, confusion)
		return
	}
	// Names too long to head the columns give way to numbers.
	t := confusionTable(classes, confusion, false)
	if !t.fits(2) && slices.ContainsFunc(classes, func(class string) bool { return glyph.Width(class) > 3 }) {
		t = confusionTable(classes, confusion, true)
	}
	d.only(onScreen, func() { d.show("Confusion matrix", t) })
	d.drawConfusion(caption, classes, confusion)
}

func confusionTable(classes []string, confusion [][]float64, numbered bool) *table {
	t := new(table).words("true class")
	for i, class := range classes {
		head, cells := label(class), []string{label(class)}
		if numbered {
			head = strconv.Itoa(i + 1)
			cells[0] = glyph.Label(head+" "+class, labelWidth)
		}
		for _, rows := range confusion[i] {
			if rows == 0 && len(classes) > manyClasses {
				cells = append(cells, "·") // so that the mistakes stand out
			} else {
				cells = append(cells, weight(rows))
			}
		}
		t.numbers("predicted", head).add(cells...)
	}
	return t
}

// showMistakes lists the largest entries off a confusion matrix's diagonal.
func (d *Document) showMistakes(classes []string, confusion [][]float64) {
	var mistakes [][2]int
	for i, predictions := range confusion {
		for j, rows := range predictions {
			if i != j && rows > 0 {
				mistakes = append(mistakes, [2]int{i, j})
			}
		}
	}
	if len(mistakes) == 0 {
		d.say(sentence, "No class was mistaken for another.")
		return
	}
	slices.SortStableFunc(mistakes, func(a, b [2]int) int {
		return cmp.Compare(confusion[b[0]][b[1]], confusion[a[0]][a[1]])
	})
	t := new(table).words("true class", "predicted").numbers("", "rows")
	for _, m := range mistakes[:min(len(mistakes), shortList)] {
		t.add(label(classes[m[0]]), label(classes[m[1]]), weight(confusion[m[0]][m[1]]))
	}
	d.show("The commonest mistakes", t)
	d.sayCut(len(t.Rows), len(mistakes), "kinds of mistake")
}

func classRecords(classes []experiment.ClassResult) [][]string {
	records := [][]string{{"class", "rows", "precision", "recall", "f1", "auc"}}
	for _, c := range classes {
		records = append(records, []string{c.Class, exact(c.Rows), exact(c.Precision), exact(c.Recall), exact(c.F1),
			exact(c.AUC)})
	}
	return records
}
