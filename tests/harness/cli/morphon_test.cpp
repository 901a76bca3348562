#include <nlohmann/json.hpp>
#include <numbers>

#include "algorithms/morphon/problem/synthetic.hpp"
#include "algorithms/random.hpp"
#include "harness/formats/array_file.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using Registering = InScratchFolder;
using Images = std::vector<float>;

Finished run_morphon(const std::string& flags) {
  return triptych("run morphon --backend cpu " + flags);
}

void write(const Path& path, const Layout& layout, const Images& image) {
  const auto writer = open_writer(path, layout);
  writer->append(image);
  writer->finish();
}

// Of a texture that is moved by so many columns.
Images save_texture(const Path& path, const Layout& layout, int columns = 0, float gain = 1) {
  const Array texture = morphon::synthetic_moving(morphon::resolve({{"size", "64x64"}}, {}));
  Images image;
  for (std::int64_t i = 0; i < layout.count(); ++i) {
    image.push_back(
        gain * texture.values()[i / layout.shape.back() * 64 + i % layout.shape.back() + columns]);
  }
  write(path, layout, image);
  return image;
}

Layout turned_grid() {
  const Placement placement{.origin = {7, 8, 0}, .axes = {{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}}};
  return {.shape = {40, 48}, .spacing = {3, 0.5}, .placement = placement};
}

TEST_F(Registering, GivesAFieldInEitherUnitsAndTheWarpedImage) {
  constexpr int kMiddle = 20 * 48 + 24;
  const Images fixed = save_texture("a.nii.gz", turned_grid(), 2);
  save_texture("b.mha", turned_grid(), 0, 10);
  const std::string files = "--fixed a.nii.gz --moving b.mha ";
  const Finished finished =
      run_morphon(files + "-o f.mha --warped w.nii --picture p.png --preview l.png");
  ASSERT_EQ(finished.status, 0) << finished.complaints;
  EXPECT_THAT(finished.complaints, Not(HasSubstr("warning")));
  EXPECT_NEAR(read_array("f.mha").array.values()[2 * kMiddle + 1], 2 * 0.5, 0.01);
  EXPECT_NEAR(read_array("w.nii").array.values()[kMiddle], 10 * fixed[kMiddle], 0.1);
  EXPECT_THAT(read_array("l.png").array.layout().shape, ElementsAre(40, 48));

  const Finished scored = run_morphon(files + "-o f.npy --truth f.mha --json");
  EXPECT_NEAR(read_array("f.npy").array.values()[2 * kMiddle], 2, 0.02);
  EXPECT_LT(nlohmann::json::parse(scored.output).front().at("endpoint_error"), 1e-5);
}

TEST_F(Registering, TheGridComesFromWhicheverImageHasOne) {
  save_texture("a.npy", {.shape = turned_grid().shape});
  save_texture("b.mha", turned_grid());
  ASSERT_EQ(run_morphon("--fixed a.npy --moving b.mha --warped w.mha").status, 0);
  const Layout warped = read_array("w.mha").array.layout();
  EXPECT_THAT(warped.spacing, ElementsAre(3, 0.5));
  EXPECT_EQ(warped.placement.value_or(Placement{}).origin.y, 8);
}

TEST_F(Registering, ASliceAlongAnyAxisGetsAFieldOnItsOwnGrid) {
  const Placement sheared{.axes = {{{0, 0.6, 0.8}, {1, 0, 0}, {0, 1, 0}}}};
  for (const std::vector<std::int64_t>& shape :
       {std::vector<std::int64_t>{1, 40, 48}, {40, 1, 48}}) {
    const Layout grid{.shape = shape, .spacing = {3, 4, 0.5}, .placement = sheared};
    save_texture("a.mha", grid, 2);
    save_texture("b.mha", grid);
    ASSERT_EQ(run_morphon("--fixed a.mha --moving b.mha -o f.mha").status, 0);
    const Array field = read_array("f.mha").array;
    ASSERT_EQ(field.layout().without_vectors().shape, shape);
    const auto middle = field.values().subspan(3 * (20 * 48 + 24), 3);
    EXPECT_THAT(Images(middle.begin(), middle.end()),
                testing::Pointwise(testing::FloatNear(0.05), Images{0, 0.6, 0.8}));
    const Finished scored = run_morphon("--fixed a.mha --moving b.mha --truth f.mha --json");
    EXPECT_LT(nlohmann::json::parse(scored.output).front().at("endpoint_error"), 1e-5);
  }
}

TEST_F(Registering, AWarpedPngKeepsBytesAndStretchesOtherValues) {
  const auto ramp = [](float first, float step) {
    Images image;
    for (int i = 0; i < 20 * 64; ++i) image.push_back(first + step * static_cast<float>(i % 52));
    return image;
  };
  const auto warped = [](const Images& image) {
    write("a.npy", {.shape = {20, 64}}, image);
    EXPECT_EQ(run_morphon("--fixed a.npy --moving a.npy --warped w.png").status, 0);
    return values_of(read_array("w.png").array);
  };
  EXPECT_EQ(warped(ramp(3, 1)), ramp(3, 1));
  EXPECT_EQ(warped(ramp(0, 0.025F)), ramp(0, 5));
  EXPECT_EQ(warped(ramp(100, 80)), ramp(0, 5));
}

TEST_F(Registering, InvertedContrastIsRefusedUnlessItIsAskedFor) {
  save_texture("a.npy", {.shape = {40, 48}});
  save_texture("b.npy", {.shape = {1, 40, 48}}, 0, -1);
  const std::string flags = "--fixed a.npy --moving b.npy -o f.npy";
  EXPECT_THAT(run_morphon(flags).complaints, HasSubstr("unlike contrasts"));
  EXPECT_FALSE(std::filesystem::exists("f.npy"));
  EXPECT_EQ(run_morphon(flags + " --unlike").status, 0);
}

// Waves of 9 to 30 mm, as they lie in space, moved by `shift`.
void save_waves(const Path& path, const Layout& grid, Vec3d shift,
                const std::function<float(Vec3d, float)>& seen = nullptr) {
  Images image;
  for (std::int64_t i = 0; i < grid.count(); ++i) {
    const Vec3d pixel = morphon::place_of(i, grid.extent());
    const Vec3d point = grid.placement.value_or(Placement{}).origin + pixel.x * grid.step_along(0) +
                        pixel.y * grid.step_along(1) + pixel.z * grid.step_along(2);
    double sum = 1000;
    for (int wave = 0; wave < 30; ++wave) {
      const Vec3d way{random_normal(1, wave), random_normal(2, wave), random_normal(3, wave)};
      sum += std::cos(dot(way, point - shift) / length(way) * (0.2 + 0.016 * wave) + wave);
    }
    image.push_back(seen ? seen(point, static_cast<float>(sum)) : static_cast<float>(sum));
  }
  write(path, grid, image);
}

// The largest distance from `shift` in mm, in the middle third of the field.
double worst_error(const std::string& flags, Vec3d shift) {
  const Finished finished = run_morphon(flags + " -o f.mha");
  EXPECT_EQ(finished.status, 0) << finished.complaints;
  const Array file = read_array("f.mha").array;
  const morphon::FieldView field{file.layout().without_vectors().extent(), 3, file.values().data()};
  const Vec3d last = morphon::place_of(field.size.count() - 1, field.size);
  double worst = 0;
  for (std::int64_t i = 0; i < field.size.count(); ++i) {
    const Vec3d place = morphon::place_of(i, field.size);
    if (smallest(3.0 * place - last) < 0 || smallest(2.0 * last - 3.0 * place) < 0) continue;
    worst = std::max(worst, length(field[i] - shift));
  }
  return worst;
}

TEST_F(Registering, FewThickSlicesDoNotCutTheReachInThePlane) {
  const Layout grid{.shape = {10, 64, 64}, .spacing = {3, 0.6, 0.6}};
  save_waves("a.mha", grid, {});
  save_waves("b.mha", grid, {4, -3, 0});
  EXPECT_LT(worst_error("--fixed a.mha --moving b.mha", {4, -3, 0}), 0.2);
}

TEST_F(Registering, AShiftAcrossFewSlicesIsFoundOrRefused) {
  const Layout grid{.shape = {8, 40, 40}, .spacing = {2, 1.5, 1.5}};
  save_waves("a.mha", grid, {});
  save_waves("b.mha", grid, {1, 0, 6});
  EXPECT_LT(worst_error("--fixed a.mha --moving b.mha", {1, 0, 6}), 0.5);
  save_waves("b.mha", grid, {1, 0, 20});
  EXPECT_EQ(run_morphon("--fixed a.mha --moving b.mha").status, 1);
}

// Registers waves with the same at x + d(x), and gives the largest error in pixels in the middle.
// It is infinite if the pair is refused.
double error_under(const Layout& grid, const std::function<Vec3d(Vec3d)>& moved) {
  const Extent size = grid.extent();
  const Vec3d centre = 0.5 * morphon::place_of(size.count() - 1, size);
  const auto waves = [](Vec3d point) {
    double sum = 0;
    for (int wave = 0; wave < 40; ++wave) {
      const Vec3d way{random_normal(1, wave), random_normal(2, wave), random_normal(3, wave)};
      sum += std::cos(dot(way, point) / length(way) * (0.15 + 0.016 * wave) + wave);
    }
    return static_cast<float>(sum);
  };
  const auto point_of = [&](std::int64_t i) { return morphon::place_of(i, size) - centre; };
  Images fixed;
  Images moving;
  for (std::int64_t i = 0; i < size.count(); ++i) {
    fixed.push_back(waves(moved(point_of(i))));
    moving.push_back(waves(point_of(i)));
  }
  write("a.mha", grid, fixed);
  write("b.mha", grid, moving);
  if (run_morphon("--fixed a.mha --moving b.mha -o f.npy").status != 0) return INFINITY;
  const Array file = read_array("f.npy").array;
  const morphon::FieldView field{size, static_cast<int>(grid.shape.size()), file.values().data()};
  double worst = 0;
  for (std::int64_t i = 0; i < size.count(); ++i) {
    if (length(point_of(i)) > centre.x / 3) continue;
    worst = std::max(worst, length(point_of(i) + field[i] - moved(point_of(i))));
  }
  return worst;
}

Vec3d turned_about(const Vec3d& axis, double degrees, const Vec3d& point) {
  const double angle = degrees * std::numbers::pi / 180;
  const Vec3d along = dot(axis, point) * axis;
  return along + std::cos(angle) * (point - along) + std::sin(angle) * cross(axis, point);
}

TEST_F(Registering, AnImageMayBeTurnedShiftedOrZoomedFar) {
  const Layout image{.shape = {80, 96}};
  for (const double degrees : {7, 25, -75, 180}) {
    const auto moved = [=](Vec3d point) { return turned_about({0, 0, 1}, degrees, point); };
    EXPECT_LT(error_under(image, moved), 0.2) << degrees;
  }
  EXPECT_LT(error_under(image, [](Vec3d point) { return point + Vec3d{27, -18, 0}; }), 0.3);
  EXPECT_LT(error_under(image, [](Vec3d point) { return 0.8 * point; }), 0.2);
}

TEST_F(Registering, AVolumeOrAnUprightSliceMayBeTurnedFar) {
  const auto about = [](Vec3d axis) {
    return [=](Vec3d point) { return turned_about(axis, 35, point) + Vec3d{2, 0, -1}; };
  };
  EXPECT_LT(error_under({.shape = {30, 32, 34}}, about({0.6, 0, 0.8})), 0.3);
  const Layout slice{.shape = {64, 1, 72}, .spacing = {1, 1, 1}, .placement = Placement{}};
  EXPECT_LT(error_under(slice, about({0, 1, 0})), 0.3);
}

TEST_F(Registering, ADeformationBeyondReachIsRefused) {
  const auto bulge = [](double pixels) {
    return [=](Vec3d point) {
      return point + pixels * std::exp(-dot(point, point) / 800) * Vec3d{0, 1, 0};
    };
  };
  EXPECT_LT(error_under({.shape = {128, 128}}, bulge(4)), 0.5);
  EXPECT_EQ(error_under({.shape = {128, 128}}, bulge(26)), INFINITY);
  EXPECT_THAT(run_morphon("--fixed a.mha --moving b.mha").complaints,
              HasSubstr("beyond the Morphon's reach"));
}

TEST_F(Registering, TheMovingImageMayLieOnAnyGrid) {
  const Placement turned{.origin = {33, -4, 27}, .axes = {{{0, 1, 0}, {-1, 0, 0}, {0, 0, -1}}}};
  save_waves("a.mha", {.shape = {20, 28, 30}, .spacing = {1.5, 1.1, 1.1}}, {});
  save_waves("b.nii", {.shape = {30, 50, 36}, .spacing = {1, 0.6, 1}, .placement = turned},
             {1, -1.5, 0.5});
  EXPECT_LT(worst_error("--fixed a.mha --moving b.nii --warped w.mha", {1, -1.5, 0.5}), 0.35);
  constexpr int kMiddle = (10 * 28 + 14) * 30 + 15;
  EXPECT_NEAR(read_array("w.mha").array.values()[kMiddle],
              read_array("a.mha").array.values()[kMiddle], 0.3);
}

TEST_F(Registering, TheEdgeOfAFieldOfViewAttractsNothing) {
  const Layout grid{.shape = {20, 36, 36}, .spacing = {1.1, 1.1, 1.1}};
  for (const float outside : {0.0F, NAN}) {
    const auto seen = [=](Vec3d point, float value) {
      return std::hypot(point.x - 19, point.y - 19) < 15 ? value : outside;
    };
    save_waves("a.mha", grid, {}, seen);
    save_waves("b.mha", grid, {2, -2, 0}, seen);
    EXPECT_LT(worst_error("--fixed a.mha --moving b.mha --picture p.png", {2, -2, 0}), 0.4)
        << outside;
  }
}

TEST_F(Registering, AnObjectsOwnOutlineIsNoMask) {
  const Layout grid{.shape = {20, 36, 36}, .spacing = {1.1, 1.1, 1.1}};
  for (const auto& [name, x] : {std::pair{"a.mha", 18.0}, {"b.mha", 20.0}}) {
    save_waves(name, grid, {x - 18, 0, 0}, [centre = x](Vec3d point, float value) {
      return std::hypot(point.x - centre, point.y - 19) < 12 ? value : 0;
    });
  }
  const std::string flags = "--fixed a.mha --moving b.mha --iterations 1";
  EXPECT_THAT(run_morphon(flags).complaints, Not(HasSubstr("masked")));
  EXPECT_THAT(run_morphon(flags + " --surround padding").complaints, HasSubstr("masked"));
}

TEST_F(Registering, BadInputIsRefusedWithItsCause) {
  save_texture("a.mha", turned_grid());
  save_texture("small.npy", {.shape = {30, 48}});
  save_texture(
      "far.mha",
      {.shape = {40, 48}, .spacing = {3, 1}, .placement = Placement{.origin = {500, 0, 0}}});
  save_texture("field.mha", Layout{.shape = {8, 4}}.with_vectors(2, Vectors::physical));
  for (const auto& [flags, cause] : std::map<std::string, std::string>{
           {"", "give both"},
           {"--moving small.npy",
            "a.mha has 48x40 pixels of 0.5 x 3 from (7, 8) along (0, 1) (-1, 0), and small.npy has "
            "48x30 pixels"},
           {"--moving far.mha", "hardly overlap"},
           {"--moving field.mha", "it holds vectors"},
           {"--moving a.mha --truth small.npy", "a field has 2 components"},
           {"--moving a.mha --size 9", "leave out --size"}}) {
    const Finished finished = run_morphon("--fixed a.mha " + flags);
    EXPECT_EQ(finished.status, 2) << flags;
    EXPECT_THAT(finished.complaints, HasSubstr(cause));
  }
}

TEST_F(Registering, OtherAlgorithmsIgnoreAnOrientationAndRefuseVectors) {
  save_texture("a.nii", turned_grid());
  save_texture("field.mha", Layout{.shape = {8, 4}}.with_vectors(2, Vectors::physical));
  EXPECT_THAT(triptych("run increment --backend cpu --image a.nii").complaints,
              HasSubstr("its orientation is not applied"));
  EXPECT_THAT(triptych("run raycast --backend cpu --volume field.mha").complaints,
              HasSubstr("it has 2 channels"));
}

}  // namespace
}  // namespace triptych
