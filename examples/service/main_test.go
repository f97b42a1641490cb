package main

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/discern/discern/model"
)

func TestAnswers(t *testing.T) {
	m, err := model.Load(bytes.NewReader(saved))
	if err != nil {
		t.Fatal(err)
	}
	const sepals = `{"sepal_length": 5.9, "Sepal.Width": "2.8", "note": [], `
	for _, c := range []struct {
		body   string
		status int
		want   string
	}{
		{sepals + `"petal_length": 4.3, "petal_width": 1.3}`, http.StatusOK, `"label":"versicolor"`},
		{sepals + `"petal_length": 1.3, "petal_width": 0.2}`, http.StatusOK, `"posteriors":{"setosa":1,`},
		{sepals + `"petal_length": 4.3}`, http.StatusUnprocessableEntity, `lacks "petal_width"`},
		{sepals + `"petal_length": "long", "petal_width": 1}`, http.StatusUnprocessableEntity, `"long" is not a number`},
		{sepals, http.StatusBadRequest, "EOF"},
	} {
		response := httptest.NewRecorder()
		handler(m).ServeHTTP(response, httptest.NewRequest("POST", "/predict", strings.NewReader(c.body)))
		if response.Code != c.status || !strings.Contains(response.Body.String(), c.want) {
			t.Errorf("%s: got %d %s; want %d and %s", c.body, response.Code, response.Body, c.status, c.want)
		}
	}
}
