package dev.heddle.ocr;

/** What can satisfy a slot: a block at once, an event when it fires. */
public sealed interface Source extends Handle permits Event, Block {}
