export * from './containers';
export * from './damage';
export * from './samples';
export * from './scratch';
