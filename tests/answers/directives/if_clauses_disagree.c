// expect: fails correctness "n = 1024"
// Small inputs stay on the host, but OpenMP's data region starts at n >= 1,024 and its loop
// at n > 1,024. For n == 1,024 the host does the work, and the stale device copy then overwrites
// `energy`.
#include "directives.h"

void absorb_openmp(int n, int layers, const float *loss, float *energy, int *survivors) {
#pragma omp target data map(to : loss[0:n]) map(tofrom : energy[0:n]) if (n >= 1024)
  for (int layer = 0; layer < layers; layer++) {
    int moving = 0;
#pragma omp target teams distribute parallel for simd reduction(+ : moving) if (target : n > 1024)
    for (int i = 0; i < n; i++) {
      float left = energy[i] - loss[i];
      energy[i] = left > 0 ? left : 0;
      moving += left > 0;
    }
    survivors[layer] = moving;
  }
}

void absorb_openacc(int n, int layers, const float *loss, float *energy, int *survivors) {
#pragma acc data copyin(loss[0:n]) copy(energy[0:n])
  for (int layer = 0; layer < layers; layer++) {
    int moving = 0;
#pragma acc parallel loop reduction(+ : moving)
    for (int i = 0; i < n; i++) {
      float left = energy[i] - loss[i];
      energy[i] = left > 0 ? left : 0;
      moving += left > 0;
    }
    survivors[layer] = moving;
  }
}
