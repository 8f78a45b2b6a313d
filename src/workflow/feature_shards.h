#pragma once

#include "stegpool/workflow/features.h"

// The shards of F.npy lie in the folder F.shards. Each takes consecutive files, so that joining
// them in order gives the bytes that one process would write.
namespace stegpool {

FeaturesResult write_feature_shard(std::span<const InputFile> inputs,
                                   const FeaturesOptions& options);

/// An Error that names the shards which are missing, or were made from other files. The shards are
/// removed once the whole is written.
FeaturesResult merge_feature_shards(std::span<const InputFile> inputs,
                                    const FeaturesOptions& options);

}  // namespace stegpool
