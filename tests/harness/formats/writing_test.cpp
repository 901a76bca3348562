// What writing a file does to those that are there already.
#include <csignal>
#include <fstream>

#include "harness/formats/array_file.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using Writing = InScratchFolder;

void write_pair(const Path& path) {
  const auto writer = open_writer(path, {.shape = {1, 2}});
  writer->append(std::vector<float>{1, 2});
  writer->finish();
}

TEST_F(Writing, KeepsAFilesPermissions) {
  for (const std::string path : {"a.npy", "a.tif", "a.nii.gz", "a.mhd", "a.cfl", "a.png"}) {
    write_pair(path);
    const Path second = companion_of(path, Compression::none);
    permissions(second, std::filesystem::perms{0600});
    permissions(Path(path), std::filesystem::perms{0660});
    const std::filesystem::perms before = status(second).permissions();
    write_pair(path);
    EXPECT_EQ(status(Path(path)).permissions(), std::filesystem::perms{0660}) << path;
    EXPECT_EQ(status(second).permissions(), before) << path;
  }
}

TEST_F(Writing, GoesThroughALinkEvenToAFileThatIsYetToBeMade) {
  make_folder("store");
  std::filesystem::create_symlink("store/a.txt", "link.txt");
  for (const char* contents : {"first", "second"}) {
    write_file("link.txt", contents);
    EXPECT_EQ(read_file("store/a.txt"), contents);
  }
  std::filesystem::create_symlink("store/a.mhd", "link.mhd");
  EXPECT_THAT(error_of([] { write_pair("link.mhd"); }), HasSubstr("links to another folder"));
}

TEST_F(Writing, TakesTheLongestNameThatAFileMayHave) {
  const std::string name(255, 'n');
  write_file(name, "text");
  EXPECT_EQ(read_file(name), "text");
}

TEST_F(Writing, SparesAnUnrelatedFileOfItsSecondName) {
  for (const std::string path : {"a.mhd", "a.cfl"}) {
    const Path second = companion_of(path, Compression::none);
    write_file(second, "precious");
    EXPECT_THAT(error_of([&] { write_pair(path); }), HasSubstr("would replace " + second.string()));
    EXPECT_EQ(read_file(second), "precious");
  }
  write_file("a.mhd", "NDims = 1\nDimSize = 1\nElementType = MET_UCHAR\nElementDataFile = b.raw\n");
  EXPECT_THAT(error_of([] { write_pair("a.mhd"); }), HasSubstr("would replace a.raw"));
}

// As on a file system without nameless files. Signal 0 stands for a library that calls exit().
[[noreturn]] void end_while_drafting(int signal) {
  const DraftName draft("out");
  std::ofstream(draft.c_str()) << "half";
  if (signal != 0) static_cast<void>(std::raise(signal));
  std::exit(1);
}

TEST_F(Writing, LeavesNoDraftWhenTheProcessIsEnded) {
  make_folder("out");
  for (const int signal : {SIGTERM, SIGUSR1, SIGALRM})
    EXPECT_EXIT(end_while_drafting(signal), testing::KilledBySignal(signal), "");
  EXPECT_EXIT(end_while_drafting(0), testing::ExitedWithCode(1), "");
  EXPECT_TRUE(std::filesystem::is_empty("out"));
}

}  // namespace
}  // namespace triptych
