package dataset_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
)

func TestLabelsAreJoinedOnIDs(t *testing.T) {
	joined := func(data, labels string) (*result, error) {
		s, err := fromText(data, dataset.Options{Labels: write(t, labels)})
		if err != nil {
			return nil, err
		}
		return collect(t, s)
	}
	const rows = "7,1.5\n3,2.5\n10,3.5\n5,4.5\n"
	for _, test := range []struct{ data, labels, want string }{
		{"id,x\n" + rows, "id,kind\n10,b\n3,a\n5,b\n7,a\n99,c\n", "aabb"},
		{"key,x\n" + rows, "kind,Key\nb,10\na,3\nb,5\na,7.0\n", "aabb"},
		{"sample_id,x\n" + rows, "ID,kind\n10,b\n3,a\n5,b\n7,a\n", "aabb"},
		{",x\n" + rows, ",kind\n10,b\n3,a\n5,b\n7,a\n", "aabb"},
		{"id,x\n" + rows, "id,kind\n7,a\n3,a\n5,b\n", "aab"},                            // one has no label
		{"id,x\np,1.5\nq,2.5\np,3.5\nq,4.5\n", "id,kind\np,a\nq,b\n", "abab"},           // one label for each subject
		{"id,x\np,1.5\np,2.5\nq,3.5\nq,4.5\n", "id,kind\np,a\np,b\nq,b\nq,a\n", "abba"}, // one for each row
		{",x\nV1,1.5\nV2,2.5\nV3,3.5\nV4,4.5\n", ",kind\n1,a\n2,a\n3,b\n4,b\n", "aabb"}, // ids of two kinds
		{"name,x\n" + rows, "label,id\nb,10\na,3\nb,5\na,7\n", "aabb"},
		{"x,name\n1.5,q\n2.5,p\n3.5,s\n4.5,r\n", "sample,label\np,a\nq,a\nr,b\ns,b\n", "aabb"},
		{"x,name\n1.5,4\n2.5,3\n3.5,1\n4.5,2\n", "sample,label\n1,b\n2,b\n3,a\n4,a\n", "aabb"},
		{"id,x\n" + rows, "id,kind\n010,b\n003,a\n005,b\n007,a\n", "aabb"},
		{"id,x\n01,1.5\n1,2.5\n001,3.5\n02,4.5\n", "id,kind\n1,b\n01,a\n2,a\n", "aba"},
		{"index,id,x\n0,7,1.5\n1,3,2.5\n2,10,3.5\n3,5,4.5\n", "index,id,label\n0,10,b\n1,3,a\n2,5,b\n3,7,a\n", "aabb"},
		{"index,who,x\n0,r,1.5\n1,q,2.5\n2,p,3.5\n", "index,name,label\n0,p,b\n1,q,a\n2,r,a\n", "aab"},
		{"site_id,id,x\n1,p,1.5\n1,q,2.5\n2,r,3.5\n", "site_id,id,label\n2,r,a\n1,q,b\n1,p,a\n", "aba"},
		{"site_id,id,x\n1,p,1.5\n1,q,2.5\n2,p,3.5\n", "site_id,id,label\n2,p,b\n1,q,b\n1,p,a\n", "abb"},
		{"x,z\n1.5,2\n2.5,1\n3.5,2\n4.5,4\n", "id,kind\n1,a\n2,a\n3,b\n4,b\n", "aabb"}, // a feature, and no id
		{"x,z\n1.5,1.5\n,\n2.5,0.5\n3.5,1.5\n", "label\na\n\nb\na\n", "aba"},
	} {
		r, err := joined(test.data, test.labels)
		if err != nil || strings.Join(r.Labels, "") != test.want || !slices.Contains(r.Features, "x") {
			t.Errorf("%q with %q: %v, %+v", test.data, test.labels, err, r)
		}
	}
	for _, test := range []struct{ data, labels, want string }{
		{"id,x\n" + rows, "id,kind\n3,a\n3,b\n7,a\n", "two labels"},
		{"id,x\n" + rows, "id,kind\np,a\nq,b\nr,a\ns,b\n", "none of its ids"},
		{"p,q,x\n1,9,1.5\n9,5,2.5\n5,1,3.5\n", "id,kind\n5,a\n1,b\n9,a\n", `other labels than joining`},
		{"rank,x\n3,1.5\n1,2.5\n2,3.5\n", ",kind\n1,a\n2,b\n3,a\n", `be the ids in the data's column "rank"`},
		{"index,site,x\n0,p,1.5\n1,q,2.5\n2,p,3.5\n", "index,site,label\n0,p,a\n1,p,b\n2,q,a\n", `"site": the id "p"`},
		{",x\n1,1.5\n2,2.5\n3,3.5\n", ",kind\n0,a\n1,b\n2,a\n", `but not "3"`},
		{"x,z\n1.5,1.5\n,\n2.5,0.5\n3.5,1.5\n4.5,1\n", "label\na\nb\n\na\nb\n", "different places"},
	} {
		_, err := joined(test.data, test.labels)
		says(t, err, test.want)
	}
}

func TestLongFilesAreJoinedByTheirValues(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	const rows = 60_000 // so that the first rows of the two files have few ids in common
	random := rand.New(rand.NewPCG(1, 1))
	inData, inLabels := random.Perm(rows), random.Perm(rows)
	for _, test := range [][4]string{
		{"", "ID,X", "", "ID,LABEL"},
		{"", "X,ID", "", "LABEL,ID"},
		{"x,name", "X,sID", "sample,kind", "SID,LABEL"},
		{"index,x,sample_id", "ROW,X,ID", "index,sample_id,label", "ROW,00ID,LABEL"},
		{"@relation r\n@attribute x real\n@attribute key integer\n@data", "X,ID", "label,id", "LABEL,ID"},
	} {
		file := func(header, format string, ids []int) string {
			format = replace("ROW", "%[1]d", "ID", "%[2]d", "X", "%[2]d.5", "LABEL", "%[3]s")(format)
			return lines(header, rows, func(i int) string { return fmt.Sprintf(format, i, ids[i], ab(ids[i])) })
		}
		r := read(t, file(test[0], test[1], inData), dataset.Options{Labels: write(t, file(test[2], test[3], inLabels))})
		equal(t, []int{rows, 1}, []int{len(r.Rows), len(r.Features)})
		says(t, r.notes(), "Matched labels to rows")
		for i, row := range r.Rows {
			if r.Labels[i] != ab(int(row[0])) {
				t.Fatalf("%q: row %d has the wrong label", test, i)
			}
		}
	}
}
