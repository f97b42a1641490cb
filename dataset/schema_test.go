package dataset_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
)

var nan = math.NaN()

const training = "id,Leaf.Size,class,colour,sex\n1,1.5,a,red,f\n2,2.5,b,blue,\n3,3.5,a,red,m\n4,-9,b,red,f\n5,4.5,b,blue,m\n"

// trainedSchema returns a schema that has been through JSON, as a model's has.
func trainedSchema(t testing.TB) *dataset.Schema {
	data, err := json.Marshal(read(t, training, dataset.Options{NA: []string{"-9"}}).report.Schema)
	var schema dataset.Schema
	if err == nil {
		err = json.Unmarshal(data, &schema)
	}
	if err != nil {
		t.Fatal(err)
	}
	return &schema
}

func TestMatchingColumns(t *testing.T) {
	under := dataset.Options{Schema: trainedSchema(t)}
	for text, label := range map[string]string{
		"id,Leaf.Size,class,colour,sex\n9,7,b,red,m\n":     "b",
		"SEX;extra;Colour;leaf size;CLASS\nm;x;RED;7;B.\n": "b",
		"sex,colour,Leaf.Size\nm,red,7":                    "",
		"9,7,b,red,m\n":                                    "b",
		"9,7,,red,m\n":                                     "",
		"9,7,red,m\n":                                      "",
		"7 red m\n":                                        "",
	} {
		r := read(t, text, under)
		equal(t, [][]float64{{7, 0, 1, 0, 0, 1}}, r.Rows)
		equal(t, []string{label}, r.Labels)
	}
	refused(t, "Leaf.Size,sex,hue\n7,m,red\n", under, `the data lacks: "colour"`)
	refused(t, "7,red\n", under, "by position", "5 as in training, 4 without the label and 3 with its inputs alone")
	refused(t, "sex,colour,Leaf.Size\nm,red,7\nm,red,big\n", under, `line 3, column "Leaf.Size"`)
	equal(t, 0, len(read(t, "", under).Rows))
	equal(t, 0, len(read(t, "sex,colour,Leaf.Size\n", under).Rows))
	equal(t, [][]float64{{7, 0, 1, 1, 0, 0}}, read(t, "7,red,\n", under).Rows)

	under.Label = "truth"
	equal(t, []string{"a"}, read(t, "sex,colour,Leaf.Size,class,truth\nm,red,7,b,a\n", under).Labels)

	// Names that differ only in case are told apart when they match exactly.
	cased := read(t, "a,A,class\n1.5,2.5,p\n3.5,4.5,q\n5.5,6.5,p\n", dataset.Options{}).report.Schema
	equal(t, [][]float64{{2, 1}}, read(t, "A,a\n1,2\n", dataset.Options{Schema: cased}).Rows)
	refused(t, "A,z\n1,2\n", dataset.Options{Schema: cased}, `lacks: "a"`)

	words := read(t, "sky,class\nsun,go\nsun,go\nrain,stay\nrain,go\n", dataset.Options{}).report.Schema
	for _, text := range []string{"sky\nsun\nrain\n", "sun\nrain\n", "sun,stay\nrain,go\n"} {
		equal(t, [][]float64{{0, 1}, {1, 0}}, read(t, text, dataset.Options{Schema: words}).Rows)
	}
}

func TestEveryRowIsDeliveredUnderASchema(t *testing.T) {
	schema := trainedSchema(t)
	records := [][]string{{"1", "green", "f"}, {"-9.0", "Blue", "x"}, {"", "NA", "NA"}, {"4", "red", "m"}}
	want := [][]float64{{1, 0, 0, 0, 1, 0}, {nan, 1, 0, 0, 0, 0}, {nan, 0, 0, 1, 0, 0}, {4, 0, 1, 0, 0, 1}}
	text := lines("Leaf.Size,colour,sex,class,note", 4, func(i int) string {
		return strings.Join(records[i], ",") + "," + []string{"A,007", "c,NA", ",", "b,=1"}[i]
	})
	r := read(t, text, dataset.Options{Schema: schema, Keep: []string{"note", "1"}})
	equal(t, want, r.Rows)
	equal(t, []string{"a", "?", "", "b"}, r.Labels)
	equal(t, []string{"A", "c", "", "b"}, r.texts)
	equal(t, [][]string{{"007", "NA", "", "=1"}, {"1", "-9.0", "", "4"}}, r.kept)
	says(t, r.notes(), "missing in 2 rows", `no category "" and "green"`, `no category "x"`, `no class "c"`)

	row := make([]float64, 6)
	for i, record := range records {
		if _, err := schema.Encode(row, record); err != nil {
			t.Fatal(err)
		}
		equal(t, want[i], row)
	}
	_, err := schema.Encode(row, []string{"big", "red", "m"})
	says(t, err, `column "Leaf.Size": "big" is not a number`)
	_, err = schema.Encode(row, []string{"1"})
	says(t, err, "1 field for 3 inputs")

	schema.Inputs[0].Optional, schema.Inputs[1].Optional = true, true
	want = [][]float64{{nan, nan, nan, 0, 0, 1}}
	equal(t, want, read(t, "sex,Leaf.Size\nm,big\n", dataset.Options{Schema: schema}).Rows)
	if _, err := schema.Encode(row, []string{"big", "red", "m"}); err != nil {
		t.Fatal(err)
	}
	equal(t, want[0], row)
}

func TestCheckSchema(t *testing.T) {
	for name, spoil := range map[string]func(*dataset.Schema){
		"no inputs":           func(s *dataset.Schema) { s.Inputs = nil },
		"position 0":          func(s *dataset.Schema) { s.Inputs[0].Position = 0 },
		"position too far":    func(s *dataset.Schema) { s.Inputs[0].Position = 6 },
		"position of label":   func(s *dataset.Schema) { s.Inputs[0].Position = 3 },
		"same name":           func(s *dataset.Schema) { s.Inputs[0].Name = "sex" },
		"no categories":       func(s *dataset.Schema) { s.Inputs[1].Categories = []string{} },
		"same category":       func(s *dataset.Schema) { s.Inputs[1].Categories[0] = "RED" },
		"same class":          func(s *dataset.Schema) { s.Classes = []string{"1", "+1"} },
		"nameless class":      func(s *dataset.Schema) { s.Classes[0] = "" },
		"too many fields":     func(s *dataset.Schema) { s.Fields = math.MaxInt },
		"label out of bounds": func(s *dataset.Schema) { s.LabelPosition = -1 },
	} {
		schema := trainedSchema(t)
		if err := schema.Check(); err != nil {
			t.Fatal(err)
		}
		if spoil(schema); schema.Check() == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}
