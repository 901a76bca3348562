#include "algorithms/align/cuda/plain.cuh"
#include "algorithms/align/cuda/products.cuh"

namespace triptych::align {

Variants<Aligner> Aligner::cuda_variants() {
  using cuda::Precision;
  const Knob resample = block_knob("8x16", kResampleStage);
  return {
      make_variant<CudaPlain>({"plain",
                               "The paper's stages, with cuFFT, and cuBLAS for the peak",
                               {block_knob("32x8"), resample},
                               kTolerance}),
      make_variant<CudaProducts<Precision::split>>(
          {"tuned",
           "Matrix products of float16 pairs, and the inverse FFT fused with the search",
           {resample},
           kTolerance}),
      make_variant<CudaProducts<Precision::half>>(
          {"half", "The same, with spectra and products in float16", {resample}, kHalfTolerance})};
}

}  // namespace triptych::align
