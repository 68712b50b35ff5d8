package dev.tidewater.text.internal;

/**
 * The <em>shape</em> of a JSON value says which columns hold it exactly. It is a long: the lists and maps that wrap the
 * innermost values, and a bit for each {@link BaseType} that holds all of those. A column's type is a shape with one
 * such bit.
 *
 * <p>The <em>wrappers</em> are a one, and then a bit for each level from the outermost: 0 for a list, 1 for a map.
 */
final class Shapes {
    static final long UNWRAPPED = 1;
    /** The shape of a list or map whose values share no type. */
    static final long MIXED = 0;
    /** Tells 1 from 1.0. A long holds both, but the second asks for a double. */
    static final int SPELLED_WHOLE = 1 << 14;

    /** Nothing but nulls was found at the innermost level, so that any type may be there, further lists included. */
    private static final int OPEN = 1 << 15;

    private static final int BITS = 16;
    private static final int TYPES = SPELLED_WHOLE - 1;
    private static final BaseType[] BASES = BaseType.values();

    private Shapes() {}

    static long of(long wrappers, int bits) {
        return wrappers << BITS | bits;
    }

    static long of(BaseType base) {
        return of(UNWRAPPED, base.bit());
    }

    static long open(long wrappers) {
        return of(wrappers, OPEN | SPELLED_WHOLE | TYPES);
    }

    static boolean isOpen(long shape) {
        return (shape & OPEN) != 0;
    }

    static long within(long wrappers, boolean map) {
        return wrappers << 1 | (map ? 1 : 0);
    }

    /** How many lists and maps wrap the innermost values. */
    static int levels(long shape) {
        return Long.SIZE - 1 - BITS - Long.numberOfLeadingZeros(shape);
    }

    /** Whether the wrapper at this level, from the outermost, is a map. */
    static boolean isMap(long shape, int level) {
        return (outer(shape, level + 1) & 1) != 0;
    }

    /** The shape of the values within the outermost list or map. */
    static long inner(long shape) {
        long lead = 1L << BITS + levels(shape) - 1;
        return lead | (shape & (lead - 1));
    }

    /** The shape of a list or map with values of both shapes. The operation is commutative and associative. */
    static long join(long a, long b) {
        if (a >>> BITS == b >>> BITS) {
            return (a & b & TYPES) == 0 ? MIXED : a & b;
        }
        return opensInto(a, b) ? b : opensInto(b, a) ? a : MIXED;
    }

    /** Whether a column of this type holds such a value. A list or map of JSON text holds any list or any map. */
    static boolean holds(long type, long shape) {
        return join(type, shape) == type
                || (base(type) == BaseType.JSON && levels(type) == 1 && type >>> BITS == outer(shape, 1));
    }

    /** The base type that a value of this shape asks for. */
    static BaseType base(long shape) {
        boolean fraction = (shape & (SPELLED_WHOLE | BaseType.DOUBLE.bit())) == BaseType.DOUBLE.bit();
        return fraction ? BaseType.DOUBLE : BASES[Long.numberOfTrailingZeros(shape)];
    }

    /** The type of column that a value of this shape asks for. */
    static long preferred(long shape) {
        return of(shape >>> BITS, base(shape).bit());
    }

    private static boolean opensInto(long open, long other) {
        return isOpen(open) && outer(other, levels(open)) == open >>> BITS;
    }

    /** The outermost wrappers, or zero if there are fewer. */
    private static long outer(long shape, int count) {
        return levels(shape) < count ? 0 : shape >>> BITS + levels(shape) - count;
    }
}
