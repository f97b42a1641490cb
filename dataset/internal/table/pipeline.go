package table

import (
	"errors"
	"io"
	"iter"
	"runtime"
)

// ErrLimit ends the blocks of a file that goes on past the limit asked for.
var ErrLimit = errors.New("the rest of the file was not read")

// A job is a block on its way through the pipeline.
type job struct {
	Block
	done chan error
}

// Blocks returns the file's rows, with one mode for each column; further modes
// add undefined columns. A block is valid until the next is asked for. If limit
// is positive, reading stops with [ErrLimit] after about that many bytes of text.
// Blocks may be ranged over once.
func (r *Reader) Blocks(modes []Mode, limit int64) iter.Seq2[*Block, error] {
	return func(yield func(*Block, error) bool) {
		if r.format == nil {
			return
		}
		ahead := min(2*runtime.GOMAXPROCS(0)+2, 12)
		free, ordered := make(chan *job, ahead), make(chan *job, ahead)
		for range ahead {
			free <- &job{done: make(chan error, 1)}
		}
		go r.feed(free, ordered, modes, limit)
		defer func() {
			r.stop()
			for j := range ordered {
				<-j.done
			}
		}()
		for j := range ordered {
			err := <-j.done
			if err == nil {
				err = r.source.ctx.Err()
			}
			if err != nil {
				if err != io.EOF {
					yield(nil, err)
				}
				return
			}
			if j.Rows > 0 && !yield(&j.Block, nil) {
				return
			}
			free <- j
		}
		yield(nil, r.source.ctx.Err())
	}
}

// feed cuts the file into jobs and starts them, until one holds an error or io.EOF.
func (r *Reader) feed(free <-chan *job, ordered chan<- *job, modes []Mode, limit int64) {
	defer close(ordered)
	for taken := int64(0); ; {
		var j *job
		select {
		case j = <-free:
		case <-r.source.ctx.Done():
			return
		}
		j.Reset(r.File, 0, modes, r.markers)
		err := r.format.cut(&j.Block)
		if err == nil && limit > 0 && taken >= limit {
			err = ErrLimit
		}
		taken += int64(len(j.raw))
		j.Offset = r.source.offset.Load()
		ordered <- j
		if err != nil {
			j.done <- err
			return
		}
		go func() {
			err := r.format.parse(&j.Block)
			if err == nil {
				err = j.Finish()
			}
			j.done <- err
		}()
	}
}
