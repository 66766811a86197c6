export * from './placement-validation';
