#pragma once

#include "assembly/reader/listing_builder.h"
#include "assembly/reader/macro.h"

// Where pieces come from.
namespace usm::gas {

// What expansion may still produce.
class Budget {
 public:
  Budget();
  void spend(size_t statements, size_t bytes);
  void requireRoomFor(uint64_t times, size_t statements) const;
  size_t bytesLeft() const { return bytes_; }

 private:
  size_t statements_;
  size_t bytes_;
};

struct InputContext {
  uint32_t indexOfFile(const std::string& name);

  Listing& listing;
  ListingBuilder& builder;
  Budget budget;
  std::map<std::string, uint32_t> fileIndices;
};

class Input {
 public:
  // False at the end. The builder is moved to the piece's place, also if this fails.
  virtual bool next(Piece& piece) = 0;

  const assembly::PlaceId caller;

 protected:
  Input(InputContext& context, assembly::PlaceId callerPlace) : caller(callerPlace), context_(context) {}
  ~Input() = default;
  void moveTo(const Piece& piece) const { context_.builder.moveTo({piece.file, piece.line, caller}); }

  InputContext& context_;
};

class FileInput final : public Input {
 public:
  enum class Origin : uint8_t { Written, Preprocessed, IncludedAgain };

  FileInput(InputContext& context, assembly::PlaceId callerPlace, uint32_t file, std::string_view text,
            Origin origin);
  bool next(Piece& piece) override;

 private:
  std::string_view cleaned(std::string_view text) const;
  bool scan(Piece& piece);
  bool followMarker(std::string_view comment);

  uint32_t file_;
  const Origin origin_;
  Scanner scanner_;
  bool inSystemHeader_ = false;
  bool followsBlank_ = true;
};

// One pass over the body of a macro or a repetition.
class BodyInput final : public Input {
 public:
  BodyInput(InputContext& context, assembly::PlaceId callerPlace, std::span<const Piece> body,
            const Bindings* bindings)
      : Input(context, callerPlace), body_(body), bindings_(bindings) {}
  bool next(Piece& piece) override;

 private:
  void rescan(const Piece& written);

  std::span<const Piece> body_;
  const Bindings* const bindings_;
  std::vector<Piece> pending_;  // what one piece became with its arguments in place, last first
};

}  // namespace usm::gas
