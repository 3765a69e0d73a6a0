/* What Student's t adds to a Gaussian's loops. simd/mixture.h says what each promises. */
#ifndef SIMD_KERNELS_STUDENT_H
#define SIMD_KERNELS_STUDENT_H

#include "simd/elementary.h"
#include "simd/mixture.h"

static void student_log_joint(const student_rows *rows, double offset, double *logs, double *precisions,
                              double *log_joint)
{
    double scale = 2 / rows->degrees_of_freedom;
    for (size_t row = 0; row < rows->count; row += LANES) {
        vec half = vec_load(logs + row), base = 1 - scale * half;
        vec offsets = rows->has_missing ? vec_load(log_joint + row) - half : vec_all(offset);
        vec_store(precisions + row, vec_load(rows->shapes + row) * scale / base);
        vec_store(log_joint + row, offsets + vec_load(rows->constants + row));
        vec_store(logs + row, base);
    }
    /* The call spoils every register, so it has a loop to itself. */
    for (size_t row = 0; row < rows->count; row += LANES) {
        vec logged = vec_log(vec_load(logs + row));
        vec_store(logs + row, logged);
        vec_store(log_joint + row, vec_load(log_joint + row) - vec_load(rows->shapes + row) * logged);
    }
}

static void student_weights(const student_rows *rows, const double *responsibilities, double *precisions,
                            const double *logs, double sums[2])
{
    vec count = {0}, total = {0};
    for (size_t row = 0; row < rows->count; row += LANES) {
        vec r = vec_load(responsibilities + row), u = vec_load(precisions + row);
        count += r;
        total += r * (vec_load(rows->digammas + row) - vec_load(logs + row) - u);
        vec_store(precisions + row, r * u);
    }
    sums[0] += vec_sum(count);
    sums[1] += vec_sum(total);
}

#endif
