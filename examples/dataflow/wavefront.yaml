# A 3 x 3 systolic array that multiplies a stream of vectors by a matrix.
wavefront: {size: 3, border: 1, compute: 4, inner: 2}
records: 100
concurrency: true
distances: [[1_1, 3_3]]
