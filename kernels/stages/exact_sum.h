// These helpers keep a sum as two floats: the rounded sum, and all that rounding has lost. Together they
// have about twice the digits of a float, on devices that have no doubles too.
#pragma once

// Returns the difference between a + b and `sum`, which is that sum as a float. This is Knuth's two-sum.
float rounding_error(float a, float b, float sum) {
    const float part = sum - a;
    return (a - (sum - part)) + (b - part);
}

// The two floats are not a float2, because each addition would then wait for the error of the one before.
void accumulate(float* sum, float* error, float value) {
    const float next = *sum + value;
    *error += rounding_error(*sum, value, next);
    *sum = next;
}

// An infinite sum has NaN for its error, which must not be added.
float rounded(float sum, float error) {
    return fabs(sum) < INFINITY ? sum + error : sum;
}
