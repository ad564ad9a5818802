/* Each map on one element, as map_ID_TYPE(x, y) for the work type TYPE. ptx/map/ has the GPU's. */
#ifndef RDX_CPU_MAPS_H
#define RDX_CPU_MAPS_H

#include "model/scalar.h"

#define TYPE I64
#include "maps_integer_tmpl.h"
#define TYPE U64
#include "maps_integer_tmpl.h"
#define TYPE F32
#include "maps_real_tmpl.h"
#define TYPE F64
#include "maps_real_tmpl.h"
#define TYPE C32
#define PART F32
#include "maps_complex_tmpl.h"
#define TYPE C64
#define PART F64
#include "maps_complex_tmpl.h"

#endif
