// Particles as they come from RELION, and go back to it. The images are drawn from RELION's
// definition of a pose, with none of the algorithm's own geometry.
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "algorithms/align/align.hpp"
#include "algorithms/align/problem/relion.hpp"
#include "algorithms/random.hpp"
#include "backends/support/text.hpp"
#include "harness/cases/input_files.hpp"
#include "harness/formats/microscopy/star_images.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using align::RelionPose;
using Poses = std::vector<RelionPose>;

// The rows of RELION's Euler_angles2matrix.
std::array<Vec3d, 3> euler_matrix(const RelionPose& pose) {
  const auto turn = [](double degrees) {
    return std::polar(1.0, degrees * std::numbers::pi / 180);
  };
  const auto rot = turn(pose.rot);
  const auto tilt = turn(pose.tilt);
  const auto psi = turn(pose.psi);
  const Vec3d x{tilt.real() * rot.real(), tilt.real() * rot.imag(), -tilt.imag()};
  const Vec3d y{-rot.imag(), rot.real(), 0};
  return {psi.real() * x + psi.imag() * y, psi.real() * y - psi.imag() * x,
          Vec3d{tilt.imag() * rot.real(), tilt.imag() * rot.imag(), tilt.real()}};
}

double degrees_between(const RelionPose& one, const RelionPose& other) {
  double trace = 0;
  for (const int row : {0, 1, 2}) trace += dot(euler_matrix(one)[row], euler_matrix(other)[row]);
  return std::acos(std::min(1.0, (trace - 1) / 2)) * 180 / std::numbers::pi;
}

// A molecule of twelve Gaussians, in ångströms.
constexpr int kAtoms = 12;

Vec3d atom(int index) {
  const auto coordinate = [&](int axis) { return 32 * random_fraction(5, 3 * index + axis) - 16; };
  return {coordinate(0), coordinate(1), coordinate(2)};
}

double density_at(const Vec3d& away) {
  return std::exp(-dot(away, away) / 14);
}

struct Camera {
  int side = 32;
  double pixel = 2;
  double gain = 1;
  bool states_pixel = true;
  double slope = 0;  // of the background, along x

  [[nodiscard]] double place(int index) const {
    const int from_centre = index - side / 2;
    return from_centre * pixel;
  }

  void save(const Path& path, const std::vector<float>& values) const {
    Layout layout{.shape = {std::ssize(values) / side / side, side, side}};
    if (states_pixel) layout.spacing.assign(3, pixel);
    const auto writer = open_writer(path, layout);
    writer->append(values);
    writer->finish();
  }

  void save_projections(const Path& path, const Poses& poses) const {
    std::vector<float> values;
    for (const RelionPose& pose : poses) {
      const auto matrix = euler_matrix(pose);
      for (int i = 0; i < side * side; ++i) {
        const double x = place(i % side) + pose.origin.x * pixel;
        const double y = place(i / side) + pose.origin.y * pixel;
        double sum = 0;
        for (int k = 0; k < kAtoms; ++k) {
          sum += density_at({x - dot(matrix[0], atom(k)), y - dot(matrix[1], atom(k)), 0});
        }
        values.push_back(static_cast<float>(gain * sum + slope * place(i % side)));
      }
    }
    save(path, values);
  }

  // In a solvent of density 1.
  void save_map(const Path& path) const {
    std::vector<float> values;
    for (int i = 0; i < side * side * side; ++i) {
      const Vec3d at{place(i % side), place(i / side % side), place(i / side / side)};
      double sum = 1;
      for (int k = 0; k < kAtoms; ++k) sum += density_at(at - atom(k));
      values.push_back(static_cast<float>(sum));
    }
    save(path, values);
  }
};

Poses read_star_poses(const Path& path) {
  return align::poses_in(read_star_columns(path, align::reference_columns()),
                         locate_star_images(path).sequence.layout.pixel_size());
}

class AligningForRelion : public InScratchFolder {
 protected:
  static Finished align_to_star(const std::string& flags) {
    return triptych("run align --backend cpu --ring-samples 64 -o m.star " + flags);
  }

  static void expect_poses(const Poses& truths, double degrees, double pixels) {
    const Poses found = read_star_poses("m.star");
    ASSERT_EQ(found.size(), truths.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_LT(degrees_between(found[i], truths[i]), degrees) << i;
      EXPECT_NEAR(found[i].origin.x, truths[i].origin.x, pixels) << i;
      EXPECT_NEAR(found[i].origin.y, truths[i].origin.y, pixels) << i;
    }
  }

  void save_references(const Camera& camera) const {
    camera.save_projections("r.mrcs", references_);
    std::string star =
        "data_\nloop_\n_rlnImageName\n_rlnAngleRot\n_rlnAngleTilt\n_rlnAnglePsi\n_rlnOriginX\n"
        "_rlnOriginY\n";
    int number = 0;
    for (const RelionPose& pose : references_) {
      star += fmt::format("{}@r.mrcs {} {} {} {} {}\n", ++number, pose.rot, pose.tilt, pose.psi,
                          pose.origin.x, pose.origin.y);
    }
    write_file("r.star", star);
  }

  // Of the two particles in project/Extract/, whose STAR file has that text.
  [[nodiscard]] Finished align_listed(const std::string& star) const {
    save_references({});
    make_folder("project/Extract");
    Camera{.states_pixel = false}.save_projections("project/Extract/a.mrcs",
                                                   {particles_[2], particles_[1]});
    Camera{.states_pixel = false}.save_projections("project/Extract/é.mrcs", {particles_[0]});
    write_file("project/Extract/p.star", star);
    return align_to_star("--particles project/Extract/p.star --references r.star");
  }

  Poses references_{{20, 50, 0, {}}, {-100, 80, 35, {1, -0.5}}};
  // The last two are seen from the opposite sides.
  Poses particles_{{20, 50, 70, {6, -2}},
                   {-100, 80, -120, {-1.5, 5}},
                   {200, 130, 10, {0, 0}},
                   {80, 100, 155, {-6, -4}}};
};

TEST_F(AligningForRelion, ParticlesFarOffCentreGetAllThreeAnglesAndAMirrorIsTheOppositeView) {
  save_references({});
  Camera{}.save_projections("p.mrcs", particles_);
  const Finished finished = align_to_star("--particles p.mrcs --references r.star");
  EXPECT_THAT(finished.complaints,
              AllOf(HasSubstr("pixels off centre"), Not(HasSubstr("warning"))));
  expect_poses(particles_, 1.5, 0.2);
  EXPECT_THAT(align_to_star("--particles p.mrcs --references r.star --shifts 5").complaints,
              HasSubstr("--shifts 5 reaches 2; leave it out"));
}

TEST_F(AligningForRelion, ReferencesMayHaveAnotherContrastPixelOrBox) {
  Camera{}.save_projections("p.mrcs", particles_);
  for (const auto& [camera, stored] : std::vector<std::pair<Camera, std::string>>{
           {{.gain = -1}, R"("contrast": "opposite")"},
           {{.side = 25, .pixel = 2.8}, R"("reference-scale": 1.4)"},
           {{.side = 40, .states_pixel = false}, R"("reference-scale": 1,)"},
           {{.side = 64, .pixel = 1, .states_pixel = false}, R"("reference-scale": 0.5)"}}) {
    SCOPED_TRACE(stored);
    save_references(camera);
    const Finished finished = align_to_star("--particles p.mrcs --references r.star --json");
    EXPECT_THAT(replace_all(finished.output, "_", "-"), HasSubstr(stored)) << finished.complaints;
    expect_poses(particles_, 1.5, 0.2);
  }
}

TEST_F(AligningForRelion, ASlopingBackgroundIsNoOppositeContrast) {
  Camera{.slope = 0.02}.save_projections("p.mrcs", particles_);
  save_references({});
  const Finished finished = align_to_star("--particles p.mrcs --references r.star");
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.complaints, HasSubstr("--contrast same"));
}

TEST_F(AligningForRelion, AMapGivesTheReferencesWithOrWithoutMirrors) {
  Camera{}.save_projections("p.mrcs", particles_);
  Camera{.side = 27, .pixel = 2.5}.save_map("map.mrc");
  for (const std::string mirror : {"true", "false"}) {
    ASSERT_EQ(align_to_star("--particles p.mrcs --map map.mrc --mirror " + mirror).status, 0);
    expect_poses(particles_, 7.5, 0.5);
  }
  EXPECT_THAT(align_to_star("--particles p.mrcs --references map.mrc").complaints,
              HasSubstr("error: map.mrc: it looks like a 3D map"));
}

// relion_stack_create --apply_transformation lays each class's particles on one image.
TEST_F(AligningForRelion, WithoutDirectionsAMirrorImageIsAClassOfItsOwn) {
  save_references({});
  Camera{}.save_projections("p.mrc", {particles_[0], particles_[2]});
  ASSERT_EQ(align_to_star("--particles p.mrc --references r.mrcs").status, 0);
  const StarTable table = read_image_list("m.star").images;
  EXPECT_FALSE(table.has("_rlnIsFlip") || table.has("_rlnAngleRot"));
  EXPECT_EQ(table.text(0, "_rlnImageName"), "000001@p.mrc:mrcs");
  EXPECT_EQ(table.text(0, "_rlnClassNumber") + table.text(1, "_rlnClassNumber"), "13");
  EXPECT_NEAR(table.number(0, "_rlnAnglePsi"), 70, 0.5);
  EXPECT_NEAR(table.number(0, "_rlnOriginXAngst"), 12, 0.2);
  EXPECT_NEAR(table.number(1, "_rlnAnglePsi"), -170, 0.5);
}

TEST_F(AligningForRelion, AStarFileKeepsItsTablesAndColumnsAsText) {
  const Finished finished = align_listed(
      "data_general\n_rlnNote 'a b'\n"
      "data_optics\nloop_\n_rlnOpticsGroup #1\n_rlnImagePixelSize #2\n_rlnVoltage #3\n"
      "1 9.0 300\n2 2.0 200\n"
      "data_particles\r\nloop_\n_rlnMicrographName\n_rlnImageName\n_rlnOpticsGroup\n_rlnAnglePsi\n"
      "_rlnAutopickFigureOfMerit\n_mine\n"
      "data_1/größe.mrc 1@Extract/é.mrcs 2 9 0.50 007\n"
      "\"50% b.mrc\"\t000002@Extract/a.mrcs 2 9 1e-1 $x\n");
  ASSERT_EQ(finished.status, 0) << finished.complaints;
  expect_poses({particles_[0], particles_[1]}, 1.5, 0.2);
  EXPECT_THAT(read_text("m.star"),
              AllOf(HasSubstr("_rlnNote 'a b'\n"), HasSubstr("1 9.0 300\n2 2.0 200\n"),
                    HasSubstr("\ndata_1/größe.mrc 000001@/"), HasSubstr("é.mrcs 2 0.50 007 "),
                    HasSubstr("\n\"50% b.mrc\" "), HasSubstr(" 2 1e-1 $x ")));
  const std::string flags = "--particles project/Extract/p.star --references r.star ";
  ASSERT_EQ(triptych("run align --backend cpu -o project/m.star " + flags).status, 0);
  EXPECT_THAT(read_text("project/m.star"), HasSubstr(" 1@Extract/é.mrcs "));
  EXPECT_THAT(align_to_star(flags + "--aligned project/Extract/a.mrcs").complaints,
              HasSubstr("would overwrite an input"));
}

TEST_F(AligningForRelion, AStarFileFromBeforeOpticsGroupsStaysOne) {
  const Finished finished = align_listed(
      "data_\nloop_\n_rlnImageName\n_rlnVoltage\n_rlnDetectorPixelSize\n_rlnMagnification\n"
      "2@a.mrcs 300 5 25000\n");
  ASSERT_EQ(finished.status, 0) << finished.complaints;
  EXPECT_THAT(read_text("m.star"), Not(HasSubstr("optics")));
  const StarTable table = read_image_list("m.star").images;
  EXPECT_NEAR(table.number(0, "_rlnOriginYAngst"), 10, 0.4);
}

// The signs are those of `relion_project --ctf`, at 1 to 11 cycles along a line of the spectrum.
TEST_F(AligningForRelion, PhasesAreFlippedWhereRelionsCtfIsNegative) {
  constexpr int kBox = 32;
  std::vector<float> point(kBox * kBox);
  point[kBox * kBox / 2 + kBox / 2] = 1;
  Camera{.pixel = 3}.save("p.mrcs", point);
  write_file("p.star",
             "data_optics\nloop_\n_rlnVoltage\n_rlnSphericalAberration\n_rlnAmplitudeContrast\n"
             "200 27 0.1\ndata_particles\nloop_\n_rlnImageName\n_rlnDefocusU\n_rlnDefocusV\n"
             "_rlnDefocusAngle\n_rlnPhaseShift\n1@p.mrcs 12000 8000 30 20\n");
  const Inputs inputs = InputFiles().read(align::algorithm(), {{"particles", "p.star"}});
  const std::vector<float> flipped = align::phase_flipped(point, 0, inputs);
  const auto signs_along = [&](int x, int y) {
    std::string signs;
    for (int cycles = 1; cycles <= 11; ++cycles) {
      double sum = 0;
      for (int i = 0; i < kBox * kBox; ++i) {
        const int steps = x * (i % kBox - kBox / 2) + y * (i / kBox - kBox / 2);
        sum += flipped[i] * std::cos(2 * std::numbers::pi * cycles * steps / kBox);
      }
      signs += sum > 0 ? '+' : '-';
    }
    return signs;
  };
  EXPECT_EQ(signs_along(1, 0), "+++++---++-");
  EXPECT_EQ(signs_along(0, 1), "++++++---++");
  EXPECT_EQ(signs_along(1, 1), "+++--+--+-+");
  EXPECT_EQ(signs_along(1, -1), "++++--++--+");
}

TEST_F(AligningForRelion, PhasesAreFlippedOnlyIfTheParticlesNeedIt) {
  save_references({});
  Camera{}.save_projections("p.mrcs", particles_);
  std::string star = "data_\nloop_\n_rlnImageName\n_rlnDefocusU\n_rlnVoltage\n";
  for (const int number : {1, 2, 3, 4}) star += fmt::format("{0}@p.mrcs {0}5000 300\n", number);
  write_file("p.star", star);
  const std::string flags = "--particles p.star --references r.star";
  EXPECT_THAT(align_to_star(flags).complaints, HasSubstr("--phase-flip false"));
  expect_poses(particles_, 1.5, 0.2);

  const Inputs inputs = InputFiles().read(align::algorithm(), {{"particles", "p.star"}});
  Camera{}.save("p.mrcs", align::phase_flipped(read_array("p.mrcs").array.values(), 0, inputs));
  EXPECT_THAT(align_to_star(flags).complaints, HasSubstr("--phase-flip true"));
  expect_poses(particles_, 1.5, 0.2);
}

// Flipping the phases of clean particles gives them a CTF's signs.
TEST_F(AligningForRelion, ABareStackIsRefusedOnlyUnderAStrongCtf) {
  save_references({});
  const auto align_at = [&](int defocus, const std::string& more_flags = "") {
    Camera{}.save_projections("p.mrcs", particles_);
    std::string star = "data_\nloop_\n_rlnImageName\n_rlnDefocusU\n_rlnVoltage\n";
    for (const int number : {1, 2, 3, 4})
      star += fmt::format("{}@p.mrcs {} 300\n", number, defocus * (8 + number) / 10);
    write_file("p.star", star);
    const Inputs inputs = InputFiles().read(align::algorithm(), {{"particles", "p.star"}});
    const auto flipped = align::phase_flipped(read_array("p.mrcs").array.values(), 0, inputs);
    Camera{}.save("bare.mrcs", flipped);
    return align_to_star("--particles bare.mrcs --references r.star" + more_flags);
  };
  ASSERT_EQ(align_at(2000).status, 0);
  expect_poses(particles_, 1.5, 0.2);
  const Finished strong = align_at(15000);
  EXPECT_EQ(strong.status, 2);
  EXPECT_THAT(strong.complaints, HasSubstr("seem to have a strong CTF"));
  EXPECT_EQ(align_at(15000, " --phase-flip false").status, 0);
}

TEST_F(AligningForRelion, ABadStarFileIsRefusedWithItsCause) {
  const std::string names = "data_\nloop_\n_rlnImageName\n";
  Camera{}.save_projections("é.mrcs", {particles_[0]});
  for (const auto& [star, cause] : std::map<std::string, std::string>{
           {names, "lists no images"},
           {names + "_rlnVoltage\n1@a.mrcs\n", "not a whole STAR file"},
           {names + "0@a.mrcs\n", "the first is 1@"},
           {names + "3@a.mrcs\n", "that file has 2 images"},
           {names + "a.mrcs\n", "name an image as 1@"},
           {names + "1@p.star\n", "no stack of images"},
           {names + "1@lost.mrcs\n", "lost.mrcs, which is not in the current folder"},
           {names + "1@é.mrcs\n", "rename the one not meant"},
           {names + "_rlnImagePixelSize\n1@a.mrcs 2,0\n", "is '2,0', and no number"},
           {names + "_rlnImagePixelSize\n1@a.mrcs 2\n2@a.mrcs 3\n", "from 2 to 3 Å"}}) {
    const Finished finished = align_listed(star);
    EXPECT_EQ(finished.status, 2) << star;
    EXPECT_THAT(finished.complaints, HasSubstr(cause));
  }
}

TEST_F(AligningForRelion, WhatCannotBeToldOrWrittenIsRefused) {
  save_references({});
  Camera{}.save("noise.mrcs", values_of(random_array({.shape = {64, 32, 32}}, 1)));
  const std::string noise = "--particles noise.mrcs --references r.mrcs";
  EXPECT_THAT(align_to_star(noise).complaints, HasSubstr("no better than they match their negat"));
  EXPECT_EQ(align_to_star(noise + " --contrast same --shifts 3").status, 0);

  Camera{.pixel = 2.7, .states_pixel = false}.save_projections("small.mrcs", particles_);
  EXPECT_THAT(align_to_star("--particles small.mrcs --references r.mrcs").complaints,
              HasSubstr("magnified about 0.7 times"));
  Poses eight = particles_;
  eight.insert(eight.end(), particles_.begin(), particles_.end());
  Camera{.pixel = 2.7}.save_projections("stale.mrcs", eight);
  Camera{}.save("stale.mrcs", values_of(read_array("stale.mrcs").array));
  EXPECT_THAT(align_to_star("--particles stale.mrcs --references r.mrcs").complaints,
              HasSubstr("pixel size is wrong or missing"));
  Camera{}.save_projections("p.npy", particles_);
  EXPECT_THAT(align_to_star("--particles p.npy --references r.mrcs").complaints,
              HasSubstr("RELION cannot read p.npy"));
}

TEST_F(AligningForRelion, RelionsOwnProjectionsGetTheirPosesBack) {
  const std::optional<Path> shifted = real_data("em/rln_proj_64_shifted.star");
  if (!shifted) GTEST_SKIP() << "TRIPTYCH_DATA has no projections by RELION";
  const std::string particles = "--particles " + shifted->string();
  const std::string folder = shifted->parent_path();
  align_to_star(particles + " --references " + folder + "/rln_proj_64_centered.star");
  expect_poses(read_star_poses(*shifted), 0.5, 0.05);
  align_to_star(particles + " --map " + folder + "/clean70SRibosome_vol_65p.mrc");
  expect_poses(read_star_poses(*shifted), 7.5, 0.5);
}

}  // namespace
}  // namespace triptych
