#pragma once
#include "deeper/half.h"

float biased(float v) { return HALF * v + 0.125f; }
