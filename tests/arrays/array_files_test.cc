// Files that NumPy and the safetensors package saved: tests/embedding/export.py makes them.
#include "compiler/arrays/array_files.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "compiler/arrays/zip.h"
#include "compiler/hlo/graph/diagnostic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "tests/support/damage.h"

namespace hlo2cpp {
namespace {

std::string Saved(const std::string& name) {
  return llvm::MemoryBuffer::getFile(HLO2CPP_SOURCE_DIR "/tests/embedding/" + name)
      .get()
      ->getBuffer()
      .str();
}

Shape ShapeInNet(llvm::StringRef name) {
  return Shape(ElementType::kF32, name.contains("kernel") ? Dims{32, 24} : Dims{24});
}

TEST(ArrayFiles, HoldEveryTypeThatTheirWritersCan) {
  for (const auto& [file, count] : {std::pair{"types.npz", 19U}, {"types.safetensors", 16U}}) {
    const std::string bytes = Saved(file);
    const std::vector<NamedArray> arrays = llvm::cantFail(ListArrays(bytes));
    EXPECT_EQ(arrays.size(), count);
    for (const NamedArray& array : arrays) {
      const ElementType type = *ElementTypeNamed(array.name);
      Literal expected(Shape(type, {3}));
      for (const int i : {0, 2}) expected.CopyElement(i, Literal::Scalar(type, 1), 0);
      EXPECT_TRUE(llvm::cantFail(array.read(expected.shape())) == expected) << array.name;
      EXPECT_THAT(MessageOf(array.read(Shape(type, {1, 3})).takeError()),
                  "it holds " + array.name + "[3], not " + array.name + "[1,3]");
    }
  }
}

TEST(ArrayFiles, CompressionAndOrdersOfBytesAndDimensionsChangeNoValue) {
  const auto values = [](const std::string& bytes) {
    std::map<char, Literal> by_last_letter;
    for (const NamedArray& array : llvm::cantFail(ListArrays(bytes))) {
      by_last_letter.emplace(array.name.back(), llvm::cantFail(array.read(ShapeInNet(array.name))));
    }
    EXPECT_EQ(by_last_letter.size(), 3U);
    return by_last_letter;
  };
  EXPECT_TRUE(values(Saved("net.npz")) == values(Saved("net.safetensors")));
}

TEST(ArrayFiles, NoDamageCrashesAndNoneChangesTheValuesOfANpz) {
  for (const std::string file : {"net.npz", "net.safetensors"}) {
    const std::string bytes = Saved(file);
    std::vector<Literal> originals;
    for (const NamedArray& array : llvm::cantFail(ListArrays(bytes))) {
      originals.push_back(llvm::cantFail(array.read(ShapeInNet(array.name))));
    }
    ForEachDamage(bytes, [&](std::string_view damaged) {
      llvm::Expected<std::vector<NamedArray>> arrays = ListArrays({damaged.data(), damaged.size()});
      if (!arrays) return llvm::consumeError(arrays.takeError());
      for (const NamedArray& array : *arrays) {
        const auto value = llvm::expectedToOptional(array.read(ShapeInNet(array.name)));
        EXPECT_TRUE(!value || file != "net.npz" || llvm::is_contained(originals, *value));
      }
    });
  }
}

TEST(ArrayFiles, ATiedTensorAnswersToTheNameThatWasDropped) {
  const std::string header = R"({"__metadata__":{"format":"pt","head":"embed"},)"
                             R"("embed":{"dtype":"U8","shape":[],"data_offsets":[0,1]}})";
  const std::string bytes = static_cast<char>(header.size()) + std::string(7, '\0') + header + "\7";
  const std::vector<NamedArray> tied = ListTiedArrays(bytes, llvm::cantFail(ListArrays(bytes)));
  ASSERT_EQ(tied.size(), 1U);
  EXPECT_EQ(tied[0].name, "head");
  EXPECT_EQ(llvm::cantFail(tied[0].read(Shape(ElementType::kU8))).GetBits(0), 7U);
}

TEST(Zip, ReadsWhatItWritesAndKnowsItAsItsOwn) {
  const std::string archive = MakeZip({{"größe", "abc"}, {"nothing", ""}});
  const std::vector<ZipMember> members = llvm::cantFail(ListZipMembers(archive));
  ASSERT_EQ(members.size(), 2U);
  EXPECT_EQ(members[0].name, "größe");
  EXPECT_EQ(llvm::cantFail(members[0].extract(100)), "abc");
  EXPECT_EQ(llvm::cantFail(members[0].extract(2)), "ab");
  EXPECT_EQ(llvm::cantFail(members[1].extract(2)), "");
  EXPECT_TRUE(IsFromMakeZip(archive));
  EXPECT_FALSE(IsFromMakeZip(Saved("net.npz")));

  const std::string empty = MakeZip({});
  EXPECT_TRUE(llvm::cantFail(ListZipMembers(empty)).empty());
  EXPECT_TRUE(IsFromMakeZip(empty));
}

}  // namespace
}  // namespace hlo2cpp
