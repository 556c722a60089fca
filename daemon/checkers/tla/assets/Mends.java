package tlc2.tool.liveness; // for LNBool

import tlc2.tool.EvalControl;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;
import tlc2.tool.TLCStateFun;
import tlc2.value.impl.FcnLambdaValue;
import tlc2.value.impl.FcnRcdValue;
import tlc2.value.impl.IntValue;
import tlc2.value.impl.IntervalValue;
import tlc2.value.impl.OpLambdaValue;
import tlc2.value.impl.SetOfFcnsValue;
import tlc2.value.impl.Value;
import tlc2.value.impl.ValueEnumeration;
import tlc2.value.impl.ValueExcept;

/**
 * Hooks (see Packer) that correct the faults in faults.c, each in a class of its fault's name. On a
 * TLC without the fault they change no verdict.
 */
public final class Mends {
    /** Off only while a jar is probed. */
    private static final boolean ON = !Boolean.getBoolean("spind.unmended");

    /** TLC compares [S -> T] by S and T, even where one of them leaves the other no say. */
    public static final class EmptyFunctionSets {
        public static boolean afterEquals(SetOfFcnsValue self, Object with, boolean equal) {
            if (!ON || equal || !(with instanceof SetOfFcnsValue other))
                return equal;
            if (isEmpty(self.domain) || isEmpty(other.domain))
                return isEmpty(self.domain) && isEmpty(other.domain);
            return isEmpty(self.range) && isEmpty(other.range);
        }

        private static boolean isEmpty(Value set) {
            try {
                return set.isEmpty();
            } catch (RuntimeException infinite) {
                return false;
            }
        }
    }

    /** TLC orders functions on empty intervals by their bounds. */
    public static final class EmptyFunctions {
        public static int afterCompareTo(FcnRcdValue self, Object other, int order) {
            return ON && self.values.length == 0 && other instanceof Value value &&
                           value.toFcnRcd() instanceof FcnRcdValue function &&
                           function.values.length == 0
                       ? 0 : order;
        }
    }

    /** Applying an EXCEPT moves a cursor in it, and lazy functions share their EXCEPTs. */
    public static final class SharedExcept {
        public static ValueExcept[] beforeTakeExcept(FcnRcdValue self, ValueExcept[] shared) {
            ValueExcept[] own = shared.clone();
            for (int i = 0; ON && i < own.length; i++)
                own[i] = new ValueExcept(own[i], own[i].idx);
            return own;
        }
    }

    /** A lazy function drops its EXCEPTs when it becomes a sequence, but not as a table. */
    public static final class LostExcept {
        public static Value afterToTuple(FcnLambdaValue self, Value tuple) {
            return ON && tuple != null ? self.toFcnRcd().toTuple() : tuple;
        }
    }

    /** Counting to the largest integer wraps round. */
    public static final class LargestInteger {
        public static ValueEnumeration afterElements(IntervalValue self, ValueEnumeration all) {
            if (!ON || self.high != Integer.MAX_VALUE)
                return all;
            return new ValueEnumeration() {
                private long next = self.low;

                @Override
                public void reset() {
                    next = self.low;
                }

                @Override
                public Value nextElement() {
                    return next <= self.high ? IntValue.gen((int)next++) : null;
                }
            };
        }
    }

    /** Operators written in Java forget that they call their argument inside ENABLED. */
    public static final class EnabledLambda {
        public static int beforeEval(OpLambdaValue self, Value[] arguments, int control) {
            return ON && self.pstate instanceof TLCStateFun ? EvalControl.setEnabled(control)
                                                            : control;
        }

        /** Its name in older versions. */
        public static int beforeApply(OpLambdaValue self, Value[] arguments, int control) {
            return beforeEval(self, arguments, control);
        }
    }

    /**
     * A short cut takes a finite prefix for a counterexample, whatever the rest of the formula asks
     * of the cycle. Without it, the search for cycles finds each real one.
     */
    public static final class EarlyLiveness {
        public static boolean afterIsAccepting(TBGraphNode self, boolean accepting) {
            return !ON && accepting;
        }
    }

    /** The tableau takes a node that demands FALSE for one that any state satisfies. */
    public static final class ConstantLiveness {
        public static boolean afterIsConsistent(TBGraphNode self, TLCState state, ITool tool,
                                                boolean consistent) {
            TBPar demands = self.getPar();
            for (int i = 0; ON && consistent && i < demands.size(); i++) {
                LiveExprNode demand = demands.exprAt(i);
                if (demand instanceof LNBool ||
                    demand instanceof LNNeg negation && negation.getBody() instanceof LNBool)
                    consistent = demand.eval(tool, state, null);
            }
            return consistent;
        }
    }
}
