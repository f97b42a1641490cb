package synthetic_test

import (
	"fmt"

	"github.com/discern/discern/stats/synthetic"
)

func Example() {
	random := synthetic.Seeded(1)
	rows, class := synthetic.Rows(random, synthetic.Classes(random, 2, 3), 40, 60)
	fmt.Println(rows.Rows(), rows.Cols(), len(class))
	// Output: 100 3 100
}
