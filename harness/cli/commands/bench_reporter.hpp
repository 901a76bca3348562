// Google Benchmark's reporters, made to write valid CSV and JSON whatever the results.
#pragma once

#include <benchmark/benchmark.h>

#include <array>
#include <memory>
#include <string>

namespace triptych {

inline constexpr std::array kBenchCounters{"upload_ms", "download_ms", "total_ms", "throughput",
                                           "error"};

// For "csv" or "json". Null for any other format, which the library's own reporter serves.
std::unique_ptr<benchmark::BenchmarkReporter> make_bench_reporter(const std::string& format);

}  // namespace triptych
