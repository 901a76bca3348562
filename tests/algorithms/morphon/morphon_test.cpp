// Every variant, on images whose fields are known.
#include "algorithms/morphon/morphon.hpp"
#include "algorithms/morphon/image.hpp"
#include "algorithms/morphon/problem/check.hpp"
#include "algorithms/morphon/problem/synthetic.hpp"
#include "harness/formats/array_file.hpp"
#include "tests/support/every_variant.hpp"

namespace triptych::morphon {
namespace {

using Images = std::vector<float>;

Images texture(const std::string& size) {
  return values_of(synthetic_moving(resolve({{"size", size}}, {})));
}

float longest(const Images& field) {
  return std::abs(std::ranges::max(field, {}, [](float value) { return std::abs(value); }));
}

class Registration : public EveryVariant<Registrar> {
 protected:
  Images field_of(std::span<const float> fixed, std::span<const float> moving, const Extent& size) {
    Options options{size};
    options.levels = options.most_levels();
    Images field(size.count() * options.dimensions(), NAN);
    StageClock clock(device());
    make(options)->register_pair(fixed, moving, field, clock);
    return field;
  }

  Measurement measure(const Settings& settings, const Effort& effort = {}) {
    const Algorithm& morphon = find_algorithm(catalogue(), "morphon");
    const Variant& variant = *find_variant(morphon, GetParam().backend, GetParam().name);
    return triptych::measure(executor(), make_case(morphon, variant, settings), effort);
  }

  void expect_errors(const std::string& kind, const std::string& method,
                     const std::map<std::string, double>& errors) {
    const std::optional<Path> truth = real_data("registration/" + kind + "_truth.mha");
    if (!truth) GTEST_SKIP() << "TRIPTYCH_DATA has no " << kind;
    const std::string stem = truth->parent_path() / kind;
    for (const auto& [moving, error] : errors) {
      const auto quality = measure({{"fixed", stem + "_fixed.mha"},
                                    {"moving", stem + moving},
                                    {"truth", *truth},
                                    {"levels", kind == "lung" ? "2" : "32"},  // as NumPy had
                                    {"method", method}})
                               .quality;
      EXPECT_NEAR(quality.at("endpoint_error"), error, 0.001) << moving;
      EXPECT_EQ(quality.at("folded"), 0);
    }
  }
};

TEST_P(Registration, FindsAShiftAlongEachAxis) {
  const Images wide = texture("64x64");
  Images fixed;
  Images moving;
  for (int y = 0; y < 50; ++y) {
    for (int x = 0; x < 55; ++x) {
      fixed.push_back(wide[(y + 2) * 64 + x + 7]);
      moving.push_back(wide[(y + 5) * 64 + x + 3]);
    }
  }
  const Images field = field_of(fixed, moving, {55, 50});
  EXPECT_LT(length(FieldView{{55, 50}, 2, field.data()}[25 * 55 + 27] - Vec3d{4, -3, 0}), 0.02);
}

TEST_P(Registration, FollowsTheReferenceWithMasksAndThickSlices) {
  for (const char* size : {"40x34x9", "66x33"}) {
    Task task = resolve({{"size", size}, {"iterations", "2"}, {"warp", "1"}}, {});
    task.options.spacing = {1, 1.7, 4};
    task.options.masked = true;
    task.options.levels = task.options.most_levels();
    const auto [small, expected] = stand_in_for(task);
    const auto registrar = make(small.options);
    Images field(small.options.size.count() * small.options.dimensions(), NAN);
    StageClock clock(device());
    registrar->load_masks(synthetic_masks(small), clock);
    registrar->register_pair(synthetic_fixed(small).values(), synthetic_moving(small).values(),
                             field, clock);
    for (std::int64_t i = 0; i < small.options.size.count(); ++i) {
      ASSERT_LT(length(small.view(field)[i] - (*expected)[i]), kTolerance) << size << " " << i;
    }
  }
}

TEST(MorphonLevels, HalveThickSlicesOnlyOnceThePlaneHasCaughtUp) {
  const Options options{.size = {256, 256, 40}, .spacing = {1, 1, 4}};
  std::vector<std::string> sizes;
  for (int level = 0; level < options.most_levels(); ++level)
    sizes.push_back(to_string(options.size_at(level)));
  EXPECT_THAT(sizes, ElementsAre("256x256x40", "128x128x40", "64x64x40", "32x32x20", "16x16x10"));
}

TEST_P(Registration, LikeImagesGiveNoField) {
  const Images image = texture("40x33");
  Images brighter = image;
  for (float& value : brighter) value = 3 * value + 7;
  EXPECT_LT(longest(field_of(image, image, {40, 33})), 1e-5);
  EXPECT_LT(longest(field_of(image, brighter, {40, 33})), 1e-4);
  EXPECT_THAT(field_of(Images(1320, 0.1F), Images(1320, 5), {40, 33}), testing::Each(0));
  EXPECT_THAT(field_of(image, Images(1320, 5), {40, 33}), testing::Each(0));
}

TEST_P(Registration, TheImagesUnitsDoNotMatter) {
  const Task task = resolve({{"size", "40x33"}}, {});
  Images fixed = values_of(synthetic_fixed(task));
  Images moving = values_of(synthetic_moving(task));
  const Images usual = field_of(fixed, moving, {40, 33});
  for (float& value : fixed) value *= 0x1p-90F;
  for (float& value : moving) value *= 0x1p90F;
  EXPECT_THAT(field_of(fixed, moving, {40, 33}),
              testing::Pointwise(testing::FloatNear(1e-4), usual));
}

TEST_P(Registration, FindsASyntheticWarpWithEitherField) {
  for (const char* field : {"level", "full"}) {
    const auto quality = measure({{"size", "96x80"}, {"warp", "4"}, {"field", field}}).quality;
    EXPECT_LT(quality.at("endpoint_error"), 0.08) << field;
  }
}

TEST_P(Registration, AVolumesDefaultMethodBeatsTheSlides) {
  const Settings volume{{"size", "20x21x22"}, {"warp", "1"}, {"iterations", "5"}};
  EXPECT_LT(measure(volume).quality.at("endpoint_error"),
            measure(volume.with({{"method", "slides"}})).quality.at("endpoint_error"));
}

TEST_P(Registration, PlainTimesElevenStagesEvenOnOneLevel) {
  const Measurement measured =
      measure({{"size", "20x20"}, {"iterations", "1"}}, {.budget_seconds = 0.01});
  EXPECT_EQ(measured.stages.size(), GetParam().name == "plain" ? 5 + 11 : 5);
}

TEST_P(Registration, APhotographHasTheExpectedErrors) {
  expect_errors(
      "cam", "slides",
      {{"_bias_moving.mha", 0.085}, {"_moving.mha", 0.058}, {"_contrast_moving.mha", 0.066}});
}

TEST_P(Registration, ALungHasTheExpectedErrors) {
  if (device().info().software) GTEST_SKIP() << "software OpenGL would take minutes";
  // NOLINTNEXTLINE(modernize-use-std-numbers)
  expect_errors("lung", "slides", {{"_moving.mha", 0.578}, {"_bias_moving.mha", 0.607}});
}

// The errors are those of a separate implementation in NumPy.
TEST_P(Registration, TheCompactMethodHasTheExpectedErrors) {
  expect_errors("lung", "compact", {{"_bias_moving.mha", 0.180}, {"_moving.mha", 0.150}});
  expect_errors("cam", "compact", {{"_moving.mha", 0.044}, {"_bias_moving.mha", 0.107}});
}

TEST_P(Registration, ABrainIsFoundToBeShiftedBy13And17) {
  const auto fixed = real_data("registration/BrainProtonDensitySliceBorder20.png");
  const auto moving = real_data("registration/BrainProtonDensitySliceShifted13x17y.png");
  if (!fixed || !moving) GTEST_SKIP() << "TRIPTYCH_DATA has no brain";
  const Array brain = read_array(*fixed).array;
  const Extent size = brain.layout().extent();
  const Images field = field_of(brain.values(), read_array(*moving).array.values(), size);
  double sum = 0;
  int count = 0;
  for (std::int64_t i = 0; i < size.count(); ++i) {
    if (brain.values()[i] < 50) continue;  // the background
    sum += length(FieldView{size, 2, field.data()}[i] - Vec3d{13, 17, 0});
    ++count;
  }
  EXPECT_LT(sum / count, 0.1);
}

INSTANTIATE_TEST_SUITE_P(, Registration, Registration::all(), Registration::name_of);

TEST(MorphonCheck, FailsOnOneWrongPixelAndHasAStandInForALargeProblem) {
  const Algorithm& morphon = find_algorithm(catalogue(), "morphon");
  Workloads workloads;
  const Workload large = workloads.load(morphon, {{"size", "200x200"}});
  ASSERT_NE(large.stand_in, nullptr);
  const Workload& small = *large.stand_in;
  const auto device = open_device(Backend::cpu);
  const Options options{.size = {70, 45}, .levels = 3, .iterations = 2};
  Images field(2 * options.size.count());
  StageClock clock(*device);
  make_engine<Registrar>(*device, "plain", options)
      ->register_pair(small.inputs.values(kFixed), small.inputs.values(kMoving), field, clock);

  small.check->inspect("field", 0, field);
  EXPECT_LT(small.check->conclude().error, kTolerance);
  field.back() += 0.002F;
  small.check->inspect("field", 0, field);
  EXPECT_GT(small.check->conclude().error, kTolerance);
  EXPECT_EQ(small.check->conclude().error, INFINITY);
}

}  // namespace
}  // namespace triptych::morphon
