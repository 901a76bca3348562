// For clang-tidy alone. Clang 19 includes a header of this name, which CUDA 13 no longer has, and
// it leaves out the toolkit's surface functions.
#pragma once

template <class Texel>
__device__ void surf2DLayeredwrite(Texel, unsigned long long surface, int x, int y, int layer);
template <class Texel>
__device__ void surf3Dwrite(Texel, unsigned long long surface, int x, int y, int z);
template <class Texel>
__device__ Texel surf3Dread(unsigned long long surface, int x, int y, int z);
