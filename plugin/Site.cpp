#include "Site.h"

#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace profrewrite {

static constexpr StringLiteral Prefix = "__profrewrite_site:";

std::string Site::encode() const {
  return (Prefix + Twine(IsRange ? 1 : 0) + ":" + Twine(IsCounted ? 1 : 0) + ":" + Twine(Flags) +
          ":" + Twine(Line) + ":" + Twine(Label.size()) + ":" + Twine(File.size()) + ":" + Label +
          File)
      .str();
}

std::optional<Site> Site::decode(StringRef Text) {
  size_t Start = Text.find(Prefix);
  if (Start == StringRef::npos) return std::nullopt;
  Text = Text.drop_front(Start + Prefix.size());

  Site Result;
  unsigned IsRange = 0, IsCounted = 0, LabelSize = 0, FileSize = 0;
  for (unsigned *Field : {&IsRange, &IsCounted, &Result.Flags, &Result.Line, &LabelSize, &FileSize})
    if (Text.consumeInteger(10, *Field) || !Text.consume_front(":")) return std::nullopt;
  Result.IsRange = IsRange;
  Result.IsCounted = IsCounted;
  Result.Label = Text.substr(0, LabelSize).str();
  Result.File = Text.substr(LabelSize, FileSize).str();
  return Result;
}

} // namespace profrewrite
