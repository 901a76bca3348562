// One GPU that is idle, capped by power and too hot. The names and numbers are NVML's and CUDA's.
#include <cstring>
#include <string_view>

namespace {

constexpr int kSuccess = 0;
constexpr int kNotFound = 6;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int cuInit(unsigned /*flags*/) {
  return kSuccess;
}

int cuDeviceGet(int* gpu, int index) {
  *gpu = index;
  return index == 0 ? kSuccess : kNotFound;
}

int cuDeviceGetUuid(char* uuid, int /*gpu*/) {
  std::memset(uuid, 0xab, 16);
  return kSuccess;
}

int nvmlInit_v2() {
  return kSuccess;
}

int nvmlDeviceGetHandleByUUID(const char* uuid, void** gpu) {
  static int the_gpu = 0;
  *gpu = &the_gpu;
  const bool known = std::string_view(uuid) == "GPU-00112233-4455-6677-8899-aabbccddeeff";
  return known ? kSuccess : kNotFound;
}

int nvmlDeviceGetClockInfo(void* /*gpu*/, int clock, unsigned* mhz) {
  *mhz = clock == 2 ? 2619 : 1410;
  return kSuccess;
}

int nvmlDeviceGetMaxClockInfo(void* /*gpu*/, int /*clock*/, unsigned* mhz) {
  *mhz = 1980;
  return kSuccess;
}

int nvmlDeviceGetEnforcedPowerLimit(void* /*gpu*/, unsigned* milliwatts) {
  *milliwatts = 200'000;
  return kSuccess;
}

int nvmlDeviceGetPowerManagementDefaultLimit(void* /*gpu*/, unsigned* milliwatts) {
  *milliwatts = 700'000;
  return kSuccess;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*gpu*/, unsigned long long* reasons) {
  *reasons = 0x1 | 0x4 | 0x40;
  return kSuccess;
}
}
// NOLINTEND(readability-identifier-naming)
