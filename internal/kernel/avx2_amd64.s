//go:build !purego

// The kernels are in headers so that avx512_amd64.s can assemble them too.

#include "lanes_amd64.h"
#include "product_amd64.h"
#include "distance_amd64.h"
#include "vector_amd64.h"
#include "rows_amd64.h"
#include "symmetric_amd64.h"
#include "similarity_amd64.h"
