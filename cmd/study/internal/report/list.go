package report

// List describes the registered methods, each given by its name and summary.
func List(reducers, classifiers [][2]string) *Document {
	d := &Document{title: "Methods"}
	d.show("Reducers", methodTable(reducers))
	d.show("Classifiers", methodTable(classifiers))
	d.records = func() [][]string {
		records := [][]string{{"kind", "name", "summary"}}
		for _, method := range reducers {
			records = append(records, []string{"reducer", method[0], method[1]})
		}
		for _, method := range classifiers {
			records = append(records, []string{"classifier", method[0], method[1]})
		}
		return records
	}
	return d
}

func methodTable(methods [][2]string) *table {
	t := new(table).words("name").prose("summary")
	for _, method := range methods {
		t.add(method[0], method[1])
	}
	return t
}
