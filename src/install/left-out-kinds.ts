/**
 * Metacontroller does not start a controller that lists a kind which the cluster does not serve. So `install` and the
 * chart leave such a kind out, and name it in an annotation of one controller, where `doctor` finds it.
 */
export const LEFT_OUT_ANNOTATION = 'cronresource.io/left-out-kinds';
export const LEFT_OUT_CONTROLLER = 'cronresource-related';
