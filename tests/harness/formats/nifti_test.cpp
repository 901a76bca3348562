// NIfTI against nibabel, and the places and vectors that it shares with MetaImage.
#include "harness/formats/array_file.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

class Nifti : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    if (shell("/usr/bin/python3 -c 'import nibabel, PIL'").status != 0)
      GTEST_SKIP() << "Python has no nibabel and Pillow";
  }

  static std::string python(const std::string& script) {
    write_file("script.py", "import nibabel as nib, numpy as np, PIL.Image\n" + script);
    const Finished finished = shell("/usr/bin/python3 script.py");
    EXPECT_EQ(finished.status, 0) << finished.complaints;
    return finished.output;
  }
};

std::array<double, 3> parts_of(const Vec3d& vector) {
  return {vector.x, vector.y, vector.z};
}

// Its x runs along physical y, and its y against physical x.
Layout turned_field() {
  const Placement placement{.origin = {10, 20, 30}, .axes = {{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}}};
  const Layout grid{.shape = {2, 1, 1}, .spacing = {5, 3, 2}, .placement = placement};
  return grid.with_vectors(3, Vectors::in_pixels);
}

void save_turned_field(const Path& path) {
  const auto writer = open_writer(path, turned_field());
  writer->append(std::vector<float>{1, 0, 0});
  writer->append(std::vector<float>{0, 1, 1});
  writer->finish();
}

TEST_F(Nifti, IsReadInEitherVersionAndByteOrderWithItsScaleAndPlace) {
  python(R"(
affine = np.array([[0, 3, 0, -10], [-2, 0, 0, -20], [0, 0, 5, 30], [0, 0, 0, 1]])
data = np.arange(12).reshape(2, 2, 3).T
for name, kind, order in [("a.nii", nib.Nifti1Image, ">"), ("b.NII.GZ", nib.Nifti1Image, "<"),
                          ("c.nii.gz", nib.Nifti2Image, "<")]:
    image = kind(data.astype("i2"), affine, kind.header_class(endianness=order))
    image.set_data_dtype("i2")
    image.header.set_slope_inter(0.5, 100)
    image.header.extensions.append(nib.nifti1.Nifti1Extension("comment", b"a note"))
    image.to_filename(name)
)");
  for (const char* path : {"a.nii", "b.NII.GZ", "c.nii.gz"}) {
    const Array array = read_array(path).array;
    const Layout& layout = array.layout();
    EXPECT_THAT(layout.shape, ElementsAre(2, 2, 3)) << path;
    EXPECT_EQ(array.values()[7], 103.5) << path;
    EXPECT_THAT(parts_of(layout.step_along(0)), ElementsAre(0, 2, 0)) << path;
    EXPECT_THAT(parts_of(layout.step_along(1)), ElementsAre(-3, 0, 0)) << path;
    EXPECT_THAT(parts_of(layout.placement.value_or(Placement{}).origin), ElementsAre(10, 20, 30));
  }
}

TEST_F(Nifti, KeepsAShearAndRefusesFormsThatContradictEachOther) {
  python(R"(
def save(name, sform, qform):
    image = nib.Nifti1Image(np.ones((2, 2, 2), "f4"), sform)
    image.set_qform(qform, "scanner")
    image.set_sform(sform, "aligned")
    image.to_filename(name)
tilted = np.array([[2, 0, 0, 0], [0, 2, 3, 0], [0, 0, 4, 0], [0, 0, 0, 1.0]])
save("tilted.nii", tilted, tilted)
save("mirrored.nii", np.eye(4), np.diag([-1, 1, 1, 1]))
)");
  using testing::DoubleNear;
  EXPECT_THAT(parts_of(read_array("tilted.nii").array.layout().step_along(2)),
              ElementsAre(0, DoubleNear(-3, 1e-5), DoubleNear(4, 1e-5)));
  EXPECT_THAT(triptych("run fdk --backend cpu --scan tilted.nii").complaints,
              HasSubstr("it is sheared"));
  EXPECT_THAT(error_reading("mirrored.nii"), HasSubstr("disagree on left and right"));
}

TEST_F(Nifti, AFieldIsWrittenAsItkTakesIt) {
  save_turned_field("f.nii.gz");
  EXPECT_EQ(python(R"(
image = nib.load("f.nii.gz")
print(image.shape, image.header.get_intent()[0], image.get_fdata().ravel().tolist())
print((image.affine[:3] + 0).tolist(), np.allclose(image.get_qform(), image.affine, atol=1e-5))
)"),
            "(1, 1, 2, 1, 3) vector [0.0, 2.0, 0.0, -3.0, 0.0, 5.0]\n"
            "[[0.0, 3.0, 0.0, -10.0], [-2.0, 0.0, 0.0, -20.0], [0.0, 0.0, 5.0, 30.0]] True\n");
}

TEST_F(Nifti, ColourBecomesGreyWithANote) {
  python(R"(
pixels = np.array([[[255, 0, 0], [10, 10, 10], [0, 0, 100]]], "u1")
for name in ["c.png", "c.tif"]:
    PIL.Image.fromarray(pixels).save(name)
PIL.Image.fromarray(pixels).quantize().save("mapped.tif")
rgb = pixels.view([("R", "u1"), ("G", "u1"), ("B", "u1")])[..., 0]
nib.Nifti1Image(rgb.T, np.eye(4)).to_filename("c.nii")
)");
  for (const char* path : {"c.png", "c.tif", "mapped.tif", "c.nii"}) {
    const ArrayFile file = read_array(path);
    EXPECT_THAT(values_of(file.array),
                ElementsAre(testing::FloatEq(76.245F), 10, testing::FloatEq(11.4F)))
        << path;
    EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("grey")));
  }
}

using Fields = InScratchFolder;

TEST_F(Fields, ComeBackInPhysicalUnitsOnTheirGrid) {
  for (const char* path : {"f.mha", "f.mhd", "f.nii", "f.nii.gz"}) {
    save_turned_field(path);
    const Array field = read_array(path).array;
    EXPECT_THAT(values_of(field), ElementsAre(0, 2, 0, -3, 0, 5)) << path;
    EXPECT_EQ(field.layout().shape, turned_field().shape) << path;
    EXPECT_THAT(parts_of(field.layout().step_along(1)), ElementsAre(-3, 0, 0)) << path;
  }
  EXPECT_THAT(read_file("f.mhd"),
              HasSubstr("TransformMatrix = 0 1 0 -1 0 0 0 0 1\nOffset = 10 20 30\n"));
  EXPECT_THAT(error_of([] { save_turned_field("f.tif"); }), HasSubstr("vectors are written to"));
}

TEST_F(Fields, AGzipFileMayHaveSeveralMembers) {
  save_turned_field("f.nii");
  ASSERT_EQ(shell("(head -c 100 f.nii | gzip; tail -c +101 f.nii | gzip) > two.nii.gz").status, 0);
  EXPECT_THAT(values_of(read_array("two.nii.gz").array), ElementsAre(0, 2, 0, -3, 0, 5));
}

TEST_F(Fields, ADamagedNiftiFileIsRefusedWithItsCause) {
  const auto error_reading = [](const Path& path, const std::string& bytes) {
    write_file(path, bytes);
    return error_of([&] { read_array(path); });
  };
  save_turned_field("f.nii");
  save_turned_field("f.nii.gz");
  EXPECT_THAT(error_reading("a.nii", read_file("f.nii").substr(0, 360)),
              HasSubstr("ends too early"));
  EXPECT_THAT(error_reading("a.nii.gz", read_file("f.nii.gz").substr(0, 60)),
              HasSubstr("ends too early"));
  EXPECT_THAT(error_reading("a.nii", std::string(400, 'x')), HasSubstr("not a NIfTI image"));
}

}  // namespace
}  // namespace triptych
