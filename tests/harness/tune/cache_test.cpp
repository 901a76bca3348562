#include "harness/tune/cache.hpp"

#include "backends/support/text.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

class Cache : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    cache.store(key, knobs);
    entry = *std::filesystem::directory_iterator("tuning");
  }

  TuningCache cache{"tuning"};
  TuningKey key{"raycast", "cuda plain", "H100", "size=8x8x8", "", "driver 580", "abc"};
  Settings knobs{{"block", "32x4"}};
  Path entry;
};

TEST_F(Cache, FindsOnlyTheSameDeviceVariantAndSize) {
  EXPECT_EQ(cache.find(key).knobs, knobs);
  for (const auto part : {&TuningKey::algorithm, &TuningKey::variant, &TuningKey::device,
                          &TuningKey::size, &TuningKey::fixed}) {
    TuningKey other = key;
    other.*part += "2";
    EXPECT_FALSE(cache.find(other).knobs);
    EXPECT_EQ(cache.find(other).note, "");
  }
}

TEST_F(Cache, CallsAnotherDriverOrKernelStaleAndKeepsBoth) {
  for (const auto part : {&TuningKey::driver, &TuningKey::kernel_version}) {
    TuningKey other = key;
    other.*part += "2";
    EXPECT_FALSE(cache.find(other).knobs);
    EXPECT_THAT(cache.find(other).note, HasSubstr("stale"));
    cache.store(other, {{"block", "8x8"}});
    EXPECT_EQ(cache.find(key).knobs, knobs);
  }
}

TEST_F(Cache, IgnoresADamagedEntryAndNamesIt) {
  const std::string whole = read_file(entry);
  for (const std::string& damaged :
       {std::string(), whole.substr(0, whole.size() / 2), std::string(40, '\0'), std::string("[]"),
        replace_all(whole, "32x4", "92x4"), replace_all(whole, "\"32x4\"", "32")}) {
    write_file(entry, damaged);
    EXPECT_FALSE(cache.find(key).knobs);
    EXPECT_EQ(cache.find(key).note, entry.string() + ": it is damaged");
  }
  write_file(entry, replace_all(whole, "\"format_version\": 1", "\"format_version\": 2"));
  EXPECT_THAT(cache.find(key).note, HasSubstr("a later Triptych"));
}

TEST_F(Cache, AKeyHasTheSizesButNotTheLengthOrTheSeed) {
  const Algorithm& raycast = catalogue().front();
  const Case subject = make_case(raycast, raycast.variants.front(), {});
  EXPECT_EQ(tuning_key(subject, raycast.pose({}, {})->settings(), {}, {}).size,
            "detector=256x256 sampling=steps size=128x128x128 view=near");
}

}  // namespace
}  // namespace triptych
