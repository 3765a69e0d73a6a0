/* The limit on how many threads may be inside OpenBLAS at once. */
#ifndef BASE_BLAS_H
#define BASE_BLAS_H

/* Call these around anything that reaches a matrix routine of BLAS or LAPACK. They do not nest. */
void blas_enter(void);
void blas_leave(void);

#endif
