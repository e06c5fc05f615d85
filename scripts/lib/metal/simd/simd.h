// The types that naga names without their namespace.

#pragma once
#include <metal_stdlib>

using metal::int2, metal::int3, metal::int4, metal::uint2, metal::uint3, metal::uint4;
using metal::ulong, metal::ushort;
