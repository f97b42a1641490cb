package table

import (
	"context"
	"errors"
	"io"
	"sync"
)

// A stream is a pipe whose first MaxKept bytes can be read again, and whose
// reader can give up waiting: the reads that block run on their own goroutine.
type stream struct {
	open func() (io.ReadCloser, error)
	pipe io.ReadCloser // used by one fetch at a time

	mu       sync.Mutex
	pieces   [][]byte      // each of pieceSize bytes, but for the last
	start    int64         // the offset of the first piece
	end      int64         // the offset after the last
	err      error         // what ended the stream
	fetching chan struct{} // closed when the fetch under way is done
}

const pieceSize = 256 << 10

var errForgotten = errors.New("that part of the stream was not kept")

func (s *stream) replayable() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.start == 0
}

func (s *stream) size() (size int64, known bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.end, s.err == io.EOF
}

func (s *stream) readAt(ctx context.Context, p []byte, offset int64) (int, error) {
	for {
		n, wait, err := s.try(p, offset)
		if wait == nil {
			return n, err
		}
		select {
		case <-wait:
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}

// try reads what has arrived, or returns a channel to wait on.
func (s *stream) try(p []byte, offset int64) (n int, wait <-chan struct{}, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch at := offset - s.start; {
	case at < 0:
		return 0, nil, errForgotten
	case offset < s.end:
		return copy(p, s.pieces[at/pieceSize][at%pieceSize:]), nil, nil
	case s.err != nil:
		return 0, nil, s.err
	}
	if s.fetching == nil {
		var piece []byte
		if s.end > MaxKept {
			piece, s.pieces, s.start = s.pieces[0], nil, s.end
		} else {
			piece = make([]byte, pieceSize)
		}
		s.fetching = make(chan struct{})
		go s.fetch(piece)
	}
	return 0, s.fetching, nil
}

func (s *stream) fetch(piece []byte) {
	var n int
	var err error
	if s.pipe == nil {
		s.pipe, err = s.open()
	}
	if err == nil {
		n, err = fill(s.pipe, piece)
		if err != nil {
			s.pipe.Close()
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pieces = append(s.pieces, piece[:n])
	s.end += int64(n)
	s.err = err
	close(s.fetching)
	s.fetching = nil
}
