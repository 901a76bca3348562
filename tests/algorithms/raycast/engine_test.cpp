// Trajectories, sizes and uses of the engine that the command line's examples do not reach.
#include <hwy/targets.h>
#include <sys/mman.h>

#include "algorithms/random.hpp"
#include "algorithms/raycast/problem/check.hpp"
#include "algorithms/raycast/reference.hpp"
#include "tests/algorithms/raycast/fixture.hpp"

namespace triptych::raycast {
namespace {

Options orbit_of(int views, double degrees_apart = 37) {
  const ct::Orbit orbit{.sod = 60, .sdd = 100, .pixel_u = 1.3, .pixel_v = 1.1};
  Options options{{{19, 14, 11}, {1, 1.2, 1.6}}, {{27, 22}}};
  for (int view = 0; view < views; ++view)
    options.scan.views.push_back(orbit.view_at(degrees_apart * view));
  return options;
}

TEST_P(EveryCaster, FollowsAnyTrajectory) {
  std::uint64_t draws = 0;
  const auto draw = [&] { return 2 * random_fraction(3, draws++) - 1; };
  const auto direction = [&] { return Vec3d{draw(), draw(), draw()}; };
  Options options = orbit_of(0);
  for (int view = 0; view < 24; ++view) {
    const Vec3d source = 50.0 * direction();
    options.scan.views.push_back({source, 5.0 * direction() - source, direction(), direction()});
  }
  expect_reference(options, noise(options.grid.size));
}

TEST_P(EveryCaster, TakesADetectorThatIsUpsideDownInSomeViews) {
  Options options = orbit_of(4);
  options.scan.views[1].v.z *= -1;
  expect_reference(options, noise(options.grid.size));
}

TEST_P(EveryCaster, DoesNotMistakeANearSymmetryForOne) {
  for (const auto part : {&ct::View::source, &ct::View::centre, &ct::View::u}) {
    Options options = orbit_of(3);
    (options.scan.views[2].*part).z += 0.4;
    expect_reference(options, noise(options.grid.size));
  }
}

TEST_P(EveryCaster, TakesViewsThatAreOppositeOrNearlySo) {
  for (const double degrees_apart : {60.0, 60.5}) {
    const Options options = orbit_of(6, degrees_apart);
    expect_reference(options, noise(options.grid.size));
  }
}

TEST_P(EveryCaster, SharesFetchesInSlicesWhereTheScanAndTheVolumeAllow) {
  const bool half = GetParam().name == "half";
  const bool has_planes =
      half || (GetParam().name == "tuned" && GetParam().backend != Backend::cpu);
  const auto uses = [&](const std::string& word, Options options) {
    options.sampling = Sampling::slices;
    return make(options)->note().find(word) != std::string::npos;
  };
  Options options = orbit_of(6, 60);
  EXPECT_EQ(uses("planes", options), has_planes);
  EXPECT_EQ(uses("opposed", options), half);
  EXPECT_FALSE(uses("opposed", orbit_of(6, 60.5)));
  Options raised = options;
  for (ct::View& view : raised.scan.views) view.centre.z += 1.3;
  EXPECT_EQ(uses("opposed", raised), has_planes);
  options.grid.size.x = 100;
  EXPECT_FALSE(uses("planes", options));
}

TEST_P(EveryCaster, TakesValuesOfAnyMagnitude) {
  const Options options = orbit_of(2);
  for (const float scale : {1e-20F, -3000.0F, 1e20F}) {
    expect_reference(options, noise(options.grid.size, scale));
  }
  EXPECT_THAT(project(options, filled(options.grid.size, 0)), testing::Each(0));
}

TEST_P(EveryCaster, WorksInBatchesUnderAMemoryLimit) {
  const Options options = orbit_of(61);
  device().limit_memory(std::int64_t{64} * 1024);
  expect_reference(options, noise(options.grid.size));
  EXPECT_LE(device().peak_memory(), 64 * 1024);
}

TEST_P(EveryCaster, ProjectsAnyViewsOfTheLatestVolume) {
  Options options = orbit_of(6, 60);
  options.sampling = Sampling::slices;
  const std::vector<float> volume = noise(options.grid.size);
  const std::vector<float> all = project(options, volume);
  const std::int64_t pixels = options.scan.detector.count();

  const auto projector = make(options);
  StageClock clock(device());
  std::vector<float> some(2 * pixels);
  EXPECT_THAT(error_of([&] { projector->project(0, some, clock); }), HasSubstr("no volume"));
  const std::vector<float> earlier = filled(options.grid.size, 1e6);
  projector->load(earlier, clock);
  projector->project(0, some, clock);
  projector->load(volume, clock);
  projector->project(4, some, clock);
  EXPECT_EQ(some, std::vector(all.begin() + 4 * pixels, all.end()));
  EXPECT_THAT(error_of([&] { projector->project(5, some, clock); }), HasSubstr("whole views"));
}

TEST_P(EveryCaster, ReachesPastVoxel2To31OrNamesItsLimit) {
  const Options options{{{2048, 1024, 1026}}, one_ray({0.5, -2000, 512.5}, {0.5, 2000, 512.5})};
  if (device().info().software) device().limit_memory(1024 * kMebibyte);

  // Pages that are never written take no memory.
  const std::size_t bytes = options.grid.size.count() * kFloatBytes;
  const auto unmap = [bytes](void* pages) { munmap(pages, bytes); };
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  const std::shared_ptr<void> pages(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags, -1, 0),
                                    unmap);
  if (pages.get() == MAP_FAILED) {
    GTEST_SKIP() << "this system has no 8 GiB of address space to lend";
  }
  const std::span volume(static_cast<float*>(pages.get()), options.grid.size.count());
  std::ranges::fill(volume.last(std::size_t{2048} * 1024), 1);

  try {
    EXPECT_NEAR(project(options, volume)[0], 1024, 0.1);
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), Error::Kind::unsupported);
    EXPECT_THAT(error.what(), testing::ContainsRegex("limit|free"));
  }
}

TEST_P(EveryCaster, ReachesPastPixel2To31OfAScanAndRefusesThatManyInAView) {
  Options options = orbit_of(8193);
  options.scan.detector = {512, 512};
  const std::vector<float> volume = noise(options.grid.size);
  device().limit_memory(8 * kMebibyte);
  const auto projector = make(options);
  StageClock clock(device());
  std::vector<float> last_view(options.scan.detector.count());
  projector->load(volume, clock);
  projector->project(8192, last_view, clock);

  const std::int64_t middle = 256 * 512 + 256;
  const double right =
      reference_integral(options, volume, options.scan.ray((std::int64_t{1} << 31) + middle));
  EXPECT_GT(right, 5);
  EXPECT_NEAR(last_view[middle], right, GetParam().tolerance * right);

  options.scan.detector = {65536, 32768};
  EXPECT_THAT(error_of([&] { make(options); }), HasSubstr("limit of 2^31 pixels"));
}

TEST(CpuTuned, IsRightInEveryInstructionSet) {
  const auto device = open_device(Backend::cpu);
  const Options options = orbit_of(3);
  const std::vector<float> volume = noise(options.grid.size);
  const auto check = make_check(options, volume, Subject::unknown, 1);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const auto projector = make_engine<Projector>(*device, "tuned", options);
    StageClock clock(*device);
    std::vector<float> out(options.scan.ray_count());
    projector->load(volume, clock);
    projector->project(0, out, clock);
    check->inspect("projections", 0, out);
    EXPECT_LT(check->conclude().error, kFloatTolerance) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace triptych::raycast
