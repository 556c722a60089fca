bool lamp;
active proctype switcher() { lamp = true; assert(lamp) }
