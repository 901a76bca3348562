#include "backends/device.hpp"

#include "backends/gl/buffer.hpp"
#include "backends/gl/filler.hpp"
#include "backends/gl/program.hpp"
#include "harness/measure/local_executor.hpp"
#include "harness/measure/measure.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

TEST(Device, RefusesMemoryPastItsLimitAndGivesItBack) {
  const auto device = open_device(Backend::cpu);
  device->limit_memory(10 * kMebibyte);
  {
    const auto first = device->reserve(6 * kMebibyte, "the first");
    EXPECT_EQ(device->memory_left(), 4 * kMebibyte);
    EXPECT_THAT(error_of([&] { const auto more = device->reserve(5 * kMebibyte, "the second"); }),
                AllOf(HasSubstr("the second needs 5.00 MiB"), HasSubstr("`memory-limit`")));
  }
  EXPECT_EQ(device->memory_left(), 10 * kMebibyte);
  EXPECT_EQ(device->peak_memory(), 6 * kMebibyte);
}

TEST(Device, NamesAnIndexThatItDoesNotHave) {
  EXPECT_THAT(error_of([] { open_device(Backend::cpu, 7); }), HasSubstr("no `device=7`"));
}

TEST(Array, IsRefusedBeforeAllocatingWhatCannotFit) {
  EXPECT_THAT(error_of([] { Array({.shape = {1 << 20, 1 << 20, 16}}); }), HasSubstr("64.00 TiB"));
  EXPECT_THAT(error_of([] { Array({.shape = {1 << 30, 1 << 30, 1 << 30}}); }), HasSubstr("2^56"));
}

class OpenGl : public testing::Test {
 protected:
  void SetUp() override {
    if (!devices_.has(Backend::gl)) GTEST_SKIP() << devices_.why_not(Backend::gl);
  }
  gl::Device& device() { return dynamic_cast<gl::Device&>(devices_.get(Backend::gl)); }

 private:
  DevicePool devices_;
};

TEST_F(OpenGl, TexturesStartPoisonedAndKeepWhatTheyAreGiven) {
  gl::Texture texture(device(), gl::Texture::Shape::layers, {3, 1, 2}, 1, "a test");
  texture.upload(std::vector<float>{1, 2, 3});
  std::vector<float> values(6);
  texture.download(values);
  EXPECT_THAT(values, ElementsAre(1, 2, 3, testing::IsNan(), testing::IsNan(), testing::IsNan()));
}

TEST_F(OpenGl, TexturesLargerThanTheStagingBufferComeBackWhole) {
  for (const Extent& extent : {Extent{4099, 4101, 2}, Extent{1500, 1501, 9}}) {
    gl::Texture texture(device(), gl::Texture::Shape::layers, extent, 1, "a test");
    std::vector<float> sent(extent.count());
    for (std::size_t i = 0; i < sent.size(); ++i) sent[i] = static_cast<float>(i % 1000003);
    texture.upload(sent);
    std::vector<float> received(sent.size());
    texture.download(received);
    EXPECT_TRUE(received == sent) << to_string(extent);
  }
}

TEST_F(OpenGl, BuffersLargerThanTheStagingBufferComeBackWhole) {
  std::vector<float> sent(gl::Staging::kFloats + 1001);
  for (std::size_t i = 0; i < sent.size(); ++i) sent[i] = static_cast<float>(i % 1000003);
  const gl::Buffer<float> buffer(device(), std::ssize(sent), "a test");
  device().staging().queue_upload(Strips::of(sent), buffer.name());
  std::vector<float> received(sent.size());
  device().staging().download(buffer.name(), received);
  EXPECT_TRUE(received == sent);
}

TEST_F(OpenGl, KnowsWhichTexturesItsDriverWouldRefuse) {
  EXPECT_TRUE(gl::Texture::may_have_layers(device(), {64, 64, 64}, 2));
  EXPECT_FALSE(gl::Texture::may_have_layers(device(), {1, 1, 1 << 20}, 2));
}

TEST_F(OpenGl, KnowsHowLargeATextureSoftwareTakes) {
  if (!device().info().software) GTEST_SKIP() << "gl runs on a GPU";
  EXPECT_TRUE(gl::Texture::may_have_layers(device(), {450, 450, 450}, 2));
  EXPECT_FALSE(gl::Texture::may_have_layers(device(), {2048, 2048, 2048}, 2));
}

TEST_F(OpenGl, LeavesItsDriverAMargin) {
  device().limit_memory(0);
  const std::int64_t beyond_the_plan = device().memory_left() + 16 * kMebibyte;
  EXPECT_EQ(error_of([&] { const auto more = device().reserve(beyond_the_plan, "it"); }),
            "no error");
}

TEST_F(OpenGl, ASoftwareRendererIsNamedOnTheTerminal) {
  const std::string said = triptych("run increment --size 8 --backend gl").complaints;
  EXPECT_EQ(said.find("software renderer") != std::string::npos, device().info().software);
}

TEST_F(OpenGl, AProgramsFirstUseIsSetUpAndLaterOnesAreNot) {
  const gl::Texture texture(device(), gl::Texture::Shape::layers, {3, 1, 2}, 1, "a test");
  const gl::Filler filler(device(), texture);
  const double before_ms = device().late_setup_ms();
  filler.zero(texture);
  const double after_ms = device().late_setup_ms();
  EXPECT_GT(after_ms, before_ms);
  filler.zero(texture);
  EXPECT_EQ(device().late_setup_ms(), after_ms);
}

TEST_F(OpenGl, AResetIsALostDevice) {
  GLint on_reset = 0;
  glGetIntegerv(GL_RESET_NOTIFICATION_STRATEGY, &on_reset);
  EXPECT_EQ(on_reset, GL_LOSE_CONTEXT_ON_RESET);

  const auto after_a_reset = []() -> GLenum { return GL_INNOCENT_CONTEXT_RESET; };
  const auto drivers_own = std::exchange(glGetGraphicsResetStatus, after_a_reset);
  std::optional<Error::Kind> fault;
  try {
    device().synchronize();
  } catch (const Error& error) {
    fault = error.kind();
  }
  glGetGraphicsResetStatus = drivers_own;
  EXPECT_EQ(fault, Error::Kind::device_lost);
}

TEST_F(OpenGl, RefusesAWorkGroupPastItsLimit) {
  const auto compile = [&] {
    const gl::ComputeProgram program(device(), "backends/gl/probes/fragment_probe.glsl", {64, 64});
  };
  EXPECT_THAT(error_of(compile), HasSubstr("4096 invocations exceeds this device's limit"));
}

}  // namespace
}  // namespace triptych
