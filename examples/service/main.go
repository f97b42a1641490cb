// Service answers over HTTP with a model that is built into the program.
//
//	go run ./examples/service &
//	curl localhost:8080/predict -d '{"sepal_length": 5.9, "sepal_width": 2.8, "petal_length": 4.3, "petal_width": 1.3}'
package main

import (
	"bytes"
	_ "embed"
	"encoding/json/v2"
	"flag"
	"log"
	"net/http"
	"time"

	"github.com/discern/discern/model"
)

//go:generate go run ../../cmd/study fit ../data/iris.csv -o iris.model
//go:embed iris.model
var saved []byte

func main() {
	address := flag.String("listen", "localhost:8080", "the address to serve on")
	flag.Parse()
	m, err := model.Load(bytes.NewReader(saved))
	if err != nil {
		log.Fatal(err)
	}
	server := &http.Server{Addr: *address, Handler: handler(m), ReadTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}

// handler takes a JSON object of values by column name. One model serves all requests.
func handler(m *model.Model) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /predict", func(w http.ResponseWriter, r *http.Request) {
		var record map[string]any
		if err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, 1<<20), &record); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		prediction, err := m.ClassifyNamed(record)
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if err := json.MarshalWrite(w, prediction, json.Deterministic(true)); err != nil {
			log.Print(err)
		}
	})
	return mux
}
