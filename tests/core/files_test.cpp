#include "stegpool/core/files.h"

#include <array>

#include "stegpool/core/inputs.h"
#include "support/support.h"

namespace stegpool {
namespace {

using testing::ElementsAre;

std::vector<std::string> relative_names(const std::vector<InputFile>& files) {
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const InputFile& file : files) names.push_back(file.relative);
  return names;
}

TEST(OutputFile, LeavesNothingUntilCommitted) {
  const test::TemporaryFolder folder;
  {
    OutputFile file(folder / "out", false);
    file.write("half");
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(OutputFile, ReplacesOnlyWithForce) {
  const test::TemporaryFolder folder;
  write_file(folder / "a/b", "first", false);
  EXPECT_ERROR(write_file(folder / "a/b", "second", false), "--force");
  EXPECT_EQ(text_of(read_file(folder / "a/b")), "first");
  write_file(folder / "a/b", "second", true);
  EXPECT_EQ(text_of(read_file(folder / "a/b")), "second");
  EXPECT_ERROR(write_file(folder / "a", "third", true), "is a folder");
}

TEST(OutputFile, KeepsAFileThatAppearedMeanwhile) {
  const test::TemporaryFolder folder;
  {
    OutputFile slow(folder / "out", false);
    write_file(folder / "out", "quick", false);
    EXPECT_ERROR(slow.commit(), "already exists");
  }
  EXPECT_EQ(text_of(read_file(folder / "out")), "quick");
  EXPECT_THAT(relative_names(find_files(std::array{folder.path()})), ElementsAre("out"));
}

TEST(ReadFile, RefusesPastTheLimitAndNamesWhatIsMissing) {
  const test::TemporaryFolder folder;
  write_file(folder / "five", "12345", false);
  EXPECT_EQ(read_file(folder / "five", 5).size(), 5);
  EXPECT_ERROR(read_file(folder / "five", 4), "limit of 4 bytes");
  EXPECT_ERROR(read_file(folder / "absent"), "absent: cannot read: No such file");
  EXPECT_EQ(text_of(read_start(folder / "five", 2)), "12");
}

TEST(Inputs, AreSortedRecursiveAndFormBags) {
  const test::TemporaryFolder folder;
  for (const char* name : {"z", "b/2", "b/deep/1", "a/3"}) write_file(folder / name, "", false);
  std::filesystem::create_directory_symlink(folder.path(), folder / "a/loop");
  const std::array paths{folder.path(), folder / "z"};
  EXPECT_THAT(relative_names(find_files(paths)), ElementsAre("a/3", "b/2", "b/deep/1", "z"));

  const std::vector<InputBag> bags = find_bags(std::array{folder.path()}, true);
  ASSERT_EQ(bags.size(), 3);
  EXPECT_THAT(relative_names(bags[0].files), ElementsAre("z"));
  EXPECT_EQ(bags[2].name, folder / "b");
  EXPECT_THAT(relative_names(bags[2].files), ElementsAre("b/2", "b/deep/1"));
}

TEST(Inputs, AreNeverOutputsEvenThroughALink) {
  const test::TemporaryFolder folder;
  write_file(folder / "in/x", "", false);
  write_file(folder / "other/x", "", false);
  std::filesystem::create_directory_symlink(folder / "in", folder / "alias");
  EXPECT_ERROR(outputs_below(folder / "alias", find_files(std::array{folder / "in"}), true),
               "is an input");
  EXPECT_ERROR(
      outputs_below(folder / "out", find_files(std::array{folder / "in", folder / "other"}), true),
      "two outputs");
}

}  // namespace
}  // namespace stegpool
