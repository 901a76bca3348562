#include "backends/support/host_memory.hpp"

#include "tests/support/support.hpp"

namespace triptych {
namespace {

// The kernel's files, as a machine with 512 MiB to spare shows them.
class AvailableMemory : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    put("proc/meminfo", "MemTotal: 1048576 kB\nMemFree: 4 kB\nMemAvailable: 524288 kB\n");
  }

  static void put(const Path& path, const std::string& text) {
    make_folder(path.parent_path());
    write_file(path, text);
  }
};

TEST_F(AvailableMemory, IsTheMachinesWhereNoGroupHasALimit) {
  put("proc/self/cgroup", "0::/user.slice\n");
  put("sys/fs/cgroup/user.slice/memory.max", "max\n");
  EXPECT_EQ(available_host_memory("."), 512 * kMebibyte);
}

TEST_F(AvailableMemory, IsWhatAContainerHasLeftOnceCachedFilesMakeWay) {
  put("proc/self/cgroup", "0::/\n");
  put("sys/fs/cgroup/memory.max", "9000\n");
  put("sys/fs/cgroup/memory.stat", "anon 2000\nfile 7000\n");
  EXPECT_EQ(available_host_memory("."), 7000);
}

TEST_F(AvailableMemory, IsBoundByTheJobAboveTheTask) {
  put("proc/self/cgroup", "0::/job_7/step_0/task_0\n");
  put("sys/fs/cgroup/job_7/memory.max", "9000\n");
  put("sys/fs/cgroup/job_7/memory.stat", "anon 6000\n");
  put("sys/fs/cgroup/job_7/step_0/memory.max", "8000\n");
  put("sys/fs/cgroup/job_7/step_0/memory.stat", "anon 1000\n");
  put("sys/fs/cgroup/job_7/step_0/task_0/memory.max", "max\n");
  EXPECT_EQ(available_host_memory("."), 3000);
}

TEST_F(AvailableMemory, HeedsTheFirstVersionOfControlGroups) {
  put("proc/self/cgroup", "5:cpuset:/other\n4:memory:/slurm/job_7\n0::/\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  put("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n");
  put("sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "9000\n");
  put("sys/fs/cgroup/memory/slurm/job_7/memory.stat", "rss 10\ntotal_rss 4000\n");
  EXPECT_EQ(available_host_memory("."), 5000);
}

}  // namespace
}  // namespace triptych
